"""The token encoder's output for one snapshot. It depends on no link, so every split shares it."""

from dataclasses import dataclass, field
from functools import cached_property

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
        tokens = whin.centre.new_zeros(len(texts), limit, TOKEN_SIZE)
        lengths = torch.zeros(len(texts), dtype=torch.long, device=tokens.device)
        for start in range(0, len(texts), _CHUNK):
            rows = slice(start, start + _CHUNK)
            encoded = [own[:limit] for own in self.encoder.tokens(texts[rows])]
            lengths[rows] = torch.tensor([len(own) for own in encoded])
            filled = torch.arange(limit, device=tokens.device) < lengths[rows, None]
            tokens[rows][filled] = whin.text(torch.from_numpy(np.concatenate(encoded)))[:, :TOKEN_SIZE]
        return Profiles(tokens[:, : max(lengths.tolist(), default=0)].contiguous(), lengths)
