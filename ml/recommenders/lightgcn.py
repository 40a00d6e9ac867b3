"""LightGCN (He and others, 2020): a vector for each member and job, smoothed over applications."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import embedding, softplus
from torch_geometric.nn import LGConv

from graphdb.schema import APPLIED_TO, NodeType
from ml.config import Schedule
from ml.episodes import folds
from ml.matrices import damped
from ml.neural.loop import fit
from ml.recommenders.counting import choices, from_factors
from ml.recommenders.networks import MIN_APPLICATIONS
from ml.recommenders.options import LightGcnOptions
from ml.recommenders.protocol import Recommender
from ml.recommenders.study import Study

_NEGATIVES = 256
"""Each step's applications share them, so that they are scored by one matrix product."""
_VALIDATION_PAIRS = 2000
_CONV = LGConv(normalize=False)


def lightgcn(study: Study, options: LightGcnOptions) -> Recommender:
    study.require_applications(MIN_APPLICATIONS)
    return lambda pool: from_factors(pool, *study.once(_factors, options, pool.side))


class Smoothing(torch.autograd.Function):
    """The mean of the layers. It is linear and symmetric, so it is its own backward pass."""

    @staticmethod
    def forward(context: Any, vectors: Tensor, adjacency: Tensor, layers: int) -> Tensor:
        context.graph = adjacency, layers
        total = vectors.clone()
        for _ in range(layers):
            total += (vectors := _CONV(vectors, adjacency))
        return total.div_(layers + 1)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return Smoothing.apply(gradients[0].contiguous(), *context.graph), None, None


class _Graph:
    """The applications, [users, items], with the vectors that are trained on them."""

    def __init__(self, chosen: sparse.csr_array, table: nn.Embedding, options: LightGcnOptions) -> None:
        self._chosen, self._table, self._options = chosen, table, options
        shares = damped(chosen, rows=0.5, columns=0.5)
        both_ways = sparse.block_array([[None, shares], [shares.T, None]], format="csr")
        self._adjacency = csr_tensor(both_ways, table.weight.device)
        self._linked = self._tensor(np.diff(both_ways.indptr) > 0)

    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Of users, then of items. One with no application has learned nothing, and is zero."""
        vectors = (self._smoothed().detach() * self._linked[:, None]).cpu().numpy()
        return vectors[: self._chosen.shape[0]], vectors[self._chosen.shape[0] :]

    def losses(self, rng: np.random.Generator) -> Iterator[Tensor]:
        """BPR, with a penalty on the batch's own vectors."""
        (users, items), (first_item, width) = self._chosen.nonzero(), self._chosen.shape
        while True:
            batch = rng.integers(len(users), size=min(self._options.batch, len(users)))
            others = rng.integers(width, size=_NEGATIVES)
            rows = self._tensor(np.r_[users[batch], first_item + items[batch], first_item + others])
            user, item, other = embedding(rows, self._smoothed()).split([len(batch), len(batch), _NEGATIVES])
            margins = user @ other.T - (user * item).sum(dim=1, keepdim=True)
            size = self._table(rows).square().sum() / len(batch)
            yield softplus(margins).mean() + self._options.penalty * size

    def disorder(self, users: np.ndarray, items: np.ndarray) -> float:
        """One over the mean discounted gain of these pairs. BPR's own loss turns upwards too early."""
        user_vectors, item_vectors = self.factors()
        scores = user_vectors[users] @ item_vectors.T
        scores[self._chosen[users].nonzero()] = -np.inf
        ranks = (scores >= scores[np.arange(len(users)), items, None]).sum(axis=1)
        return float(1 / np.mean(1 / np.log2(1 + ranks)))

    def _smoothed(self) -> Tensor:
        return Smoothing.apply(self._table.weight, self._adjacency, self._options.layers)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._table.weight.device)


def _factors(study: Study, options: LightGcnOptions, side: NodeType) -> tuple[np.ndarray, np.ndarray]:
    """If it had to cut its own validation fold, it ends with a round on all the applications."""
    rng = study.rng()
    held_out = study.validation or folds(study.snapshot, 1, rng)[0]
    table = nn.Embedding(sum(held_out.targets.shape), options.size, device=study.material.device)
    nn.init.normal_(table.weight, std=0.1)
    graph = _Graph(choices(held_out.context.matrix(APPLIED_TO), side), table, options)
    pairs = rng.permutation(np.stack(choices(held_out.targets, side).nonzero()), axis=1)[
        :, :_VALIDATION_PAIRS
    ]
    fit(table, lambda: graph.losses(rng), lambda: graph.disorder(*pairs), options, "Training LightGCN")
    if study.validation:
        return graph.factors()
    whole = _Graph(choices(study.snapshot.matrix(APPLIED_TO), side), table, options)
    brief = Schedule(learning_rate=options.learning_rate / 2, max_rounds=1, round_steps=options.round_steps)
    fit(table, lambda: whole.losses(rng), lambda: 0, brief, "Refitting LightGCN")
    return whole.factors()


def csr_tensor(matrix: sparse.csr_array, device: torch.device) -> Tensor:
    matrix.sort_indices()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # CSR support is "in beta"
        starts, columns, values = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
        return torch.sparse_csr_tensor(starts, columns, values, matrix.shape, device=device)
