"""Where the networks run, and how a run is made repeatable."""

from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch inside the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield
