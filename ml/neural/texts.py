"""The token encoder's output for one snapshot. It depends on no link, so every split shares it."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from graphdb.schema import MEMBER, NODE_TYPES, NodeType
from ml.neural.device import enough_memory
from ml.neural.whin import Whin
from ml.snapshot import Snapshot
from ml.text.encoder import Encoder

TOKEN_SIZE = 32
"""Tokens are attended to along their main axes, which makes attention four times cheaper for BERT-Tiny."""
_CHUNK = 4096
MAPPED_BYTES = 2**30
"""More tokens than this are mapped from a file, so that the system can do without their memory."""


@dataclass(frozen=True, eq=False)
class Profiles:
    tokens: Tensor
    """[texts, longest, TOKEN_SIZE], padded."""
    lengths: Tensor
    """[texts]"""


@dataclass(frozen=True, eq=False)
class Texts:
    snapshot: Snapshot
    encoder: Encoder
    scratch: Path | None = None
    """A folder on disk, in place of the temporary folder, which may be in memory."""
    _profiles: dict[tuple[Whin, int], Profiles] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def means(self) -> dict[NodeType, np.ndarray]:
        return {node: self.encoder.means(self.snapshot.nodes[node]["text"].tolist()) for node in NODE_TYPES}

    def profiles(self, whin: Whin, limit: int) -> Profiles:
        """The members' `tokens`. They are large, so only the last that were asked for are kept."""
        if not (found := self._profiles.get((whin, limit))):
            self._profiles.clear()
            found = self.tokens(self.snapshot.nodes[MEMBER]["text"].tolist(), whin, limit)
            self._profiles[whin, limit] = found
        return found

    @enough_memory()
    def tokens(self, texts: list[str], whin: Whin, limit: int) -> Profiles:
        """The first `limit` tokens of each text."""
        lengths: list[int] = []

        def padded() -> Iterator[Tensor]:
            for start in range(0, len(texts), _CHUNK):
                encoded = [own[:limit] for own in self.encoder.tokens(texts[start : start + _CHUNK])]
                lengths.extend(map(len, encoded))
                filled = torch.arange(limit) < torch.tensor(lengths[start:])[:, None]
                chunk = whin.centre.new_zeros(len(encoded), limit, TOKEN_SIZE)
                chunk[filled] = whin.text(torch.from_numpy(np.concatenate(encoded)))[:, :TOKEN_SIZE]
                yield chunk

        shape = len(texts), limit, TOKEN_SIZE
        if whin.centre.is_cpu and 4 * math.prod(shape) > MAPPED_BYTES:
            tokens = _mapped(padded(), shape, self.scratch)
        else:
            tokens = whin.centre.new_empty(shape)
            for part, chunk in zip(tokens.split(_CHUNK), padded(), strict=False):
                part.copy_(chunk)
        return Profiles(tokens[:, : max(lengths, default=0)], tokens.new_tensor(lengths, dtype=torch.long))


def _mapped(chunks: Iterable[Tensor], shape: tuple[int, ...], folder: Path | None) -> Tensor:
    """The file has no name, so no profile outlives the process. It is written first, so a full disk shows."""
    with tempfile.TemporaryFile(dir=folder) as file:
        for chunk in chunks:
            file.write(chunk.numpy().data)
        return torch.from_numpy(np.memmap(file, np.float32, shape=shape))
