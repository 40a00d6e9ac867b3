"""Finding candidates: each source signal votes for its best pairs, and those with most votes go on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graphdb.schema import JOB
from ml.matrices import Matrix, blocks, flipped, largest, product
from ml.pool import Pool
from ml.ranker.pairs import Pairs
from ml.signals import Signal

CANDIDATES = 200
NEARNESS = "distance.nearness"
_HALF_KM = 20


@dataclass(frozen=True, eq=False)
class Finder:
    signals: Sequence[Signal]
    pool: Pool
    trust: Mapping[str, float] = field(default_factory=dict)
    """The weight of each source's votes. One that is not named has weight 1."""

    def candidates(self, queries: np.ndarray, count: int = CANDIDATES) -> Iterator[Pairs]:
        for block in blocks(len(queries), self.pool.width):
            yield self._candidates(queries[block], count)

    def pairs(self, queries: np.ndarray, targets: np.ndarray) -> Pairs:
        """These pairs, [queries, any number], with the values that they would have as candidates."""
        values, best = self.values(queries)
        return self._gather(
            queries, np.zeros_like(queries), targets, np.ones(targets.shape, bool), values, best
        )

    def values(self, queries: np.ndarray) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """Each signal for all pairs of these queries, 0 for an ineligible one; and each query's highest."""
        eligible = self.pool.eligible(queries).astype(np.float32)
        values = {name: product(left[queries], right) for name, left, right in self._factors}
        for value in values.values():
            value *= eligible
        return values, {name: value.max(axis=1, keepdims=True) for name, value in values.items()}

    def _candidates(self, queries: np.ndarray, count: int) -> Pairs:
        """Reciprocal rank fusion. Filters apply before the vote, so a narrow one still fills the list."""
        values, best = self.values(queries)
        wanted, near = self.pool.wanted(queries), self.pool.within_reach(queries)
        allowed = (wanted & near).astype(np.float32)
        votes, rows = allowed.copy(), np.arange(len(queries))[:, None]
        for signal in self.signals:
            if signal.source and (trust := self.trust.get(signal.name, 1)):
                value = values[signal.name]
                value *= allowed
                top, places = largest(value, count // 2)
                votes[rows, places] += (top > 0) * (trust / (20 + np.arange(top.shape[1], dtype=np.float32)))
        support, targets = largest(votes, count)
        return self._gather(queries, (wanted & ~near).sum(axis=1), targets, support > 0, values, best)

    def _gather(
        self,
        queries: np.ndarray,
        too_far: np.ndarray,
        targets: np.ndarray,
        valid: np.ndarray,
        values: dict[str, np.ndarray],
        best: dict[str, np.ndarray],
    ) -> Pairs:
        own = {name: np.take_along_axis(value, targets, axis=1) for name, value in values.items()}
        own[NEARNESS] = np.nan_to_num(_HALF_KM / (_HALF_KM + self.pool.distance(queries[:, None], targets)))
        return Pairs(
            queries, too_far, targets, valid, own, best | {NEARNESS: np.ones((len(queries), 1), np.float32)}
        )

    @cached_property
    def _factors(self) -> list[tuple[str, Matrix, Matrix]]:
        if self.pool.side == JOB:
            return [(signal.name, signal.jobs, flipped(signal.members)) for signal in self.signals]
        return [(signal.name, signal.members, flipped(signal.jobs)) for signal in self.signals]
