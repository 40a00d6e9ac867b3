"""Candidate pairs with their signals, a row per query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np


def in_form(feature: str, values: np.ndarray, best: np.ndarray | float) -> np.ndarray:
    """`signal` is its values, `signal/best` their share of the best, and `signal/root` the root of that."""
    if not (form := feature.partition("/")[2]):
        return values
    share = np.clip(values / np.maximum(best, 1e-12), -1, 1)
    return share if form == "best" else np.sqrt(share.clip(min=0))


@dataclass(frozen=True, eq=False)
class Pairs:
    queries: np.ndarray
    """[queries]"""
    too_far: np.ndarray
    """[queries]: how many targets the location filter removed."""
    targets: np.ndarray
    """[queries, candidates]"""
    valid: np.ndarray
    """[queries, candidates]: false for padding."""
    values: dict[str, np.ndarray]
    """[queries, candidates] for each signal."""
    best: dict[str, np.ndarray]
    """[queries, 1] for each signal: its highest value in the query's whole pool."""

    def feature(self, name: str) -> np.ndarray:
        """A signal that this data cannot give is 0."""
        if (signal := name.partition("/")[0]) not in self.values:
            return np.zeros(self.targets.shape, np.float32)
        return in_form(name, self.values[signal], self.best.get(signal, 1))

    def features(self, names: Sequence[str]) -> np.ndarray:
        """[valid pairs, names]"""
        cells = np.flatnonzero(self.valid)
        features = np.empty((len(names), len(cells)), np.float32)
        for row, name in zip(features, names, strict=True):
            self.feature(name).take(cells, out=row, mode="clip")
        return features.T

    def order(self, scores: np.ndarray) -> np.ndarray:
        """[queries, candidates]: places from the best down. Ties keep their order, and padding is last."""
        return np.where(self.valid, -scores, np.inf).argsort(kind="stable")

    def top(self, scores: np.ndarray, count: int) -> "Pairs":
        cells = self.order(scores)[:, :count] + np.arange(len(scores))[:, None] * scores.shape[1]
        values = {name: value.take(cells) for name, value in self.values.items()}
        return replace(self, targets=self.targets.take(cells), valid=self.valid.take(cells), values=values)

    def sorted_by(self, name: str) -> "Pairs":
        return self.top(self.values[name], self.targets.shape[1])

    def adding(self, values: dict[str, np.ndarray]) -> "Pairs":
        return replace(self, values=self.values | values)

    def rows(self, rows: np.ndarray) -> "Pairs":
        values, best = (
            {name: array[rows] for name, array in part.items()} for part in (self.values, self.best)
        )
        return Pairs(
            self.queries[rows], self.too_far[rows], self.targets[rows], self.valid[rows], values, best
        )

    def in_order(self, queries: np.ndarray) -> "Pairs":
        """`queries` are the same as its own."""
        if np.array_equal(queries, self.queries):
            return self
        return self.rows(self.queries.argsort()[queries.argsort().argsort()])

    @staticmethod
    def join(parts: Sequence["Pairs"]) -> "Pairs":
        width = max(part.targets.shape[1] for part in parts)
        names = sorted({name for part in parts for name in part.values})

        def stack(arrays: list[np.ndarray]) -> np.ndarray:
            return np.concatenate([np.pad(array, ((0, 0), (0, width - array.shape[1]))) for array in arrays])

        return Pairs(
            np.concatenate([part.queries for part in parts]),
            np.concatenate([part.too_far for part in parts]),
            stack([part.targets for part in parts]),
            stack([part.valid for part in parts]),
            {name: stack([part.feature(name) for part in parts]) for name in names},
            {
                name: np.concatenate(
                    [p.best.get(name, np.zeros((len(p.queries), 1), np.float32)) for p in parts]
                )
                for name in sorted({name for part in parts for name in part.best})
            },
        )
