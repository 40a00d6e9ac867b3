"""The token encoder's output for one snapshot. It depends on no link, so every split shares it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from graphdb.schema import MEMBER, NODE_TYPES, NodeType
from ml.neural.whin import Whin
from ml.snapshot import Snapshot
from ml.text.encoder import Encoder

TOKEN_SIZE = 32
"""Tokens are attended to along their main axes, which makes attention four times cheaper for BERT-Tiny."""
_CHUNK = 4096


@dataclass(frozen=True, eq=False)
class Profiles:
    tokens: Tensor
    """[members, longest, TOKEN_SIZE], padded."""
    lengths: Tensor
    """[members]"""


@dataclass(frozen=True, eq=False)
class Texts:
    snapshot: Snapshot
    encoder: Encoder
    _profiles: dict[tuple[Whin, int], Profiles] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def means(self) -> dict[NodeType, np.ndarray]:
        return {node: self.encoder.means(self.snapshot.nodes[node]["text"].tolist()) for node in NODE_TYPES}

    def profiles(self, whin: Whin, limit: int) -> Profiles:
        """The first `limit` tokens of each member's text."""
        if (whin, limit) not in self._profiles:
            texts = self.snapshot.nodes[MEMBER]["text"].tolist()
            tokens = whin.centre.new_zeros(len(texts), limit, TOKEN_SIZE)
            lengths = torch.zeros(len(texts), dtype=torch.long, device=tokens.device)
            for start in range(0, len(texts), _CHUNK):
                rows = slice(start, start + _CHUNK)
                encoded = [own[:limit] for own in self.encoder.tokens(texts[rows])]
                lengths[rows] = torch.tensor([len(own) for own in encoded])
                filled = torch.arange(limit, device=tokens.device) < lengths[rows, None]
                tokens[rows][filled] = whin.text(torch.from_numpy(np.concatenate(encoded)))[:, :TOKEN_SIZE]
            self._profiles[whin, limit] = Profiles(tokens[:, : int(lengths.max())].contiguous(), lengths)
        return self._profiles[whin, limit]
