"""Figures with confidence intervals, from a bootstrap over queries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ml.evaluation import metrics

EVERYONE = "all"
_DRAWS = 400
_FEWEST = 10
"""With fewer queries, a bootstrap would claim more than it knows."""


@dataclass(frozen=True, eq=False)
class Estimate:
    draws: np.ndarray
    """[seeds, 1 + draws]: the figure as measured, then under each weighing of the queries."""
    queries: int
    """In one run."""

    @property
    def value(self) -> float:
        return float(self.draws[:, 0].mean())

    @property
    def interval(self) -> tuple[float, float] | None:
        """95% of the draws of all seeds together, so it holds the spread between seeds too."""
        low, high = np.quantile(self.draws[:, 1:], [0.025, 0.975])
        return (float(low), float(high)) if self.queries >= _FEWEST else None

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Models that sit one exam share its weighings, so their difference is paired."""
        return Estimate(self.draws - other.draws, min(self.queries, other.queries))


Marks = dict[tuple[str, str], Estimate]
"""By group and metric."""


def weighings(queries: int, rng: np.random.Generator) -> np.ndarray:
    """[1 + draws, queries]: ones, then a Bayesian bootstrap's, which never leave a class empty."""
    return np.r_[np.ones((1, queries)), rng.exponential(size=(_DRAWS, queries))]


def mark_lists(ranked: np.ndarray, relevant: Mapping[str, sparse.csr_array], weights: np.ndarray) -> Marks:
    """`ranked` is [lists, DEPTH] of targets, then -1. Each group has its own relevant [lists, targets].

    A list counts in the groups in which it has something to find.
    """
    marks = {}
    for group, wanted in relevant.items():
        counts = wanted.sum(axis=1).astype(int)
        if len(rows := np.flatnonzero(counts)):
            hits = (wanted[rows[:, None], ranked[rows]].toarray() > 0) & (ranked[rows] >= 0)
            shares = weights[:, rows] / weights[:, rows].sum(axis=1, keepdims=True)
            for metric, values in metrics.of_lists(hits, counts[rows]).items():
                marks[group, metric] = Estimate((shares @ values)[None], len(rows))
    return marks


def over_seeds(runs: Sequence[Marks]) -> Marks:
    pooled = {}
    for key in dict.fromkeys(key for run in runs for key in run):
        found = [run[key] for run in runs if key in run]
        queries = round(np.mean([estimate.queries for estimate in found]))
        pooled[key] = Estimate(np.concatenate([estimate.draws for estimate in found]), queries)
    return pooled
