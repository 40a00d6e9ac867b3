"""Averaging over neighbours: all the graph work that an RGCN does."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

from ml.matrices import flipped


class Mean:
    """Each receiver's mean over its senders. `embedding_bag` is three times as fast as a sparse product."""

    def __init__(
        self, links: sparse.csr_array, device: torch.device, reverse: sparse.csr_array | None = None
    ) -> None:
        """`links` is [receivers, senders]. `reverse` is its transpose, if that is at hand."""
        self.links, self._reverse = links, reverse
        self._senders = torch.from_numpy(links.indices).to(device)
        self._starts = torch.from_numpy(links.indptr).to(device)
        self.degree = self._starts.diff()

    def __call__(self, senders: Tensor) -> Tensor:
        return _Averaging.apply(senders, self)

    def total(self, senders: Tensor) -> Tensor:
        return embedding_bag(self._senders, senders, self._starts, mode="sum", include_last_offset=True)

    def shares(self, like: Tensor) -> Tensor:
        """[receivers, 1]"""
        return self.degree.clamp(min=1).reciprocal().to(like.dtype)[:, None]

    @cached_property
    def reverse(self) -> "Mean":
        return Mean(flipped(self.links) if self._reverse is None else self._reverse, self.degree.device)

    def some(self, receivers: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """[2, links]: these receivers, each with up to `count` senders, evenly spaced from a random start."""
        first, last = self.links.indptr[receivers, None], self.links.indptr[receivers + 1, None]
        places = first + ((np.arange(count) + rng.random(first.shape)) / count * (last - first)).astype(int)
        rows, drawn = np.nonzero((places < last) & (np.diff(places, prepend=-1) > 0))
        return np.stack([receivers[rows], self.links.indices[places[rows, drawn]]])


class _Averaging(torch.autograd.Function):
    """Torch's own backward pass would sort the links at every step."""

    @staticmethod
    def forward(context: Any, senders: Tensor, mean: Mean) -> Tensor:
        context.mean = mean
        return mean.total(senders).mul_(mean.shares(senders))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.mean.reverse.total(gradient * context.mean.shares(gradient)), None
