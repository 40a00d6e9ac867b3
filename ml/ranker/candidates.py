"""Finding candidates: each source signal votes for its best pairs, and those with most votes go on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from graphdb.schema import JOB
from ml.matrices import Matrix, Targets, in_blocks, largest
from ml.pool import ALL, Columns, Pool
from ml.ranker.pairs import Pairs
from ml.signals import Signal

CANDIDATES = 200
NEARNESS = "distance.nearness"
_HALF_KM = 20
_RANK_OFFSET = 20
_NARROWEST = 1000
"""A block is sized as if there were this many targets, as each of its candidates has a value per signal."""


def nearness(pool: Pool, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """[queries, targets]: 1 in the same town, and 0 where a place is unknown."""
    return np.nan_to_num(_HALF_KM / (_HALF_KM + pool.distance(queries[:, None], targets)))


@dataclass(frozen=True, eq=False)
class Finder:
    signals: Sequence[Signal]
    pool: Pool
    trust: Mapping[str, float] = field(default_factory=dict)
    """The weight of each source's votes. One that is not named has weight 1."""
    targets: np.ndarray | None = None
    """Where to look, in rising order, if not in the whole pool. `best` is then the best of these."""

    @cached_property
    def sources(self) -> dict[str, float]:
        weights = {signal.name: self.trust.get(signal.name, 1) for signal in self.signals if signal.source}
        return {name: weight for name, weight in weights.items() if weight}

    def candidates(self, queries: np.ndarray, count: int = CANDIDATES) -> Iterator[Pairs]:
        width = max(len(self._numbers), _NARROWEST)
        return in_blocks(lambda block: self._candidates(queries[block], count), len(queries), width)

    def pairs(self, queries: np.ndarray, targets: np.ndarray) -> Pairs:
        """These pairs, [queries, any number], with the values that they would have as candidates."""
        chosen = Pairs(queries, np.zeros_like(queries), targets, np.ones(targets.shape, bool), {}, {})
        return self._with_values(chosen, self.evaluator(queries))

    def sides(self, signal: Signal) -> tuple[Matrix, Matrix]:
        """The queries' rows, then the targets'."""
        return (signal.jobs, signal.members) if self.pool.side == JOB else (signal.members, signal.jobs)

    def evaluator(self, queries: np.ndarray) -> Callable[[str], np.ndarray]:
        """From a signal's name to its [queries, targets] values, which are 0 for an ineligible pair."""
        ineligible = np.flatnonzero(~self.pool.eligible(queries, self._columns))

        def evaluate(name: str) -> np.ndarray:
            left, right = self._factors[name]
            values = right.against(left[queries])
            values.put(ineligible, 0)
            return values

        return evaluate

    def _candidates(self, queries: np.ndarray, count: int) -> Pairs:
        """Reciprocal rank fusion. Filters apply before the vote, so a narrow one still fills the list."""
        evaluate, wanted = self.evaluator(queries), self.pool.wanted(queries, self._columns)
        allowed = (wanted & self.pool.within_reach(queries, self._columns)).astype(np.float32)
        votes, rows = allowed.copy(), np.arange(len(queries))[:, None]
        kept = {name: evaluate(name) for name in self.sources}
        for name, trust in self.sources.items():
            top, places = largest(kept[name] * allowed, count // 2)
            votes[rows, places] += (top > 0) * (trust / (_RANK_OFFSET + np.arange(top.shape[1])))
        targets = np.sort(largest(votes, count)[1])
        too_far = np.count_nonzero(wanted, axis=1) - np.count_nonzero(allowed, axis=1)
        chosen = Pairs(queries, too_far, targets, allowed[rows, targets] > 0, {}, {})
        return self._with_values(chosen, lambda name: kept.pop(name) if name in kept else evaluate(name))

    def _with_values(self, pairs: Pairs, evaluate: Callable[[str], np.ndarray]) -> Pairs:
        """One signal's block at a time, so that they all reuse the same memory. Columns become targets."""
        cells = pairs.targets + np.arange(len(pairs.queries))[:, None] * len(self._numbers)
        pairs = replace(pairs, targets=self._numbers[pairs.targets])
        for name in self._factors:
            values = evaluate(name)
            pairs.values[name], pairs.best[name] = values.take(cells), values.max(axis=1, keepdims=True)
        pairs.values[NEARNESS] = nearness(self.pool, pairs.queries, pairs.targets)
        pairs.best[NEARNESS] = np.ones((len(pairs.queries), 1), np.float32)
        return pairs

    @property
    def _columns(self) -> Columns:
        return ALL if self.targets is None else self.targets

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.arange(self.pool.width)[self._columns]

    @cached_property
    def _factors(self) -> dict[str, tuple[Matrix, Targets]]:
        """Signals share matrices, and each is transposed once."""
        sides = {signal.name: self.sides(signal) for signal in self.signals}
        distinct = {id(targets): targets for _, targets in sides.values()}
        shared = {key: Targets(m if self.targets is None else m[self.targets]) for key, m in distinct.items()}
        return {name: (queries, shared[id(targets)]) for name, (queries, targets) in sides.items()}
