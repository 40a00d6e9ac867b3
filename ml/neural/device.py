"""Where the networks run, and how a run is made repeatable."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch

from graphdb.errors import NearhireError
from ml.config import Device


def choose(device: Device) -> torch.device:
    if device == "cpu":
        return torch.device("cpu")
    if torch.cuda.is_available():
        return torch.device("cuda")
    if device == "cuda":
        raise NearhireError("No CUDA device is available. Use --device auto or --device cpu.")
    return torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 products, where the hardware has them. It has float32's range, so nothing overflows."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


@contextmanager
def enough_memory() -> Iterator[None]:
    """For work that cannot be done in smaller parts."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise NearhireError("The GPU ran out of memory. Free some, or run with --device cpu.") from error


@enough_memory()
def in_pieces_if_need_be(work: Callable[[np.ndarray], np.ndarray], batch: np.ndarray) -> np.ndarray:
    """`work(batch)`, or if the GPU has no room for that, the same from its halves."""
    try:
        return work(batch)
    except torch.OutOfMemoryError:
        if len(batch) == 1:
            raise
    return np.concatenate([in_pieces_if_need_be(work, half) for half in np.array_split(batch, 2)])


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch inside the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield
