"""Weighted random draws, many at a time."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike


class Urns:
    """Items sorted into numbered urns, to be drawn with replacement in proportion to their weights."""

    def __init__(self, urn: ArrayLike, weight: ArrayLike = 1.0) -> None:
        urn = np.asarray(urn)
        self._items = np.argsort(urn, kind="stable")
        self._running = np.append(0, np.broadcast_to(weight, urn.shape)[self._items].cumsum())
        self._bounds = np.append(0, np.bincount(urn).cumsum())

    def draw(self, rng: Generator, urns: ArrayLike) -> np.ndarray:
        """The position of one item from each of `urns`. An empty urn gives any item at all."""
        urns = np.asarray(urns)
        low, high = (self._running[self._bounds.take(urns + side, mode="clip")] for side in (0, 1))
        low, high = np.where(high > low, low, 0), np.where(high > low, high, self._running[-1])
        return self._items[np.searchsorted(self._running[:-1], rng.uniform(low, high), side="right") - 1]


def weighted(rng: Generator, weights: ArrayLike, count: int) -> np.ndarray:
    """`count` positions, with replacement."""
    weights = np.asarray(weights, dtype=float)
    return rng.choice(len(weights), count, p=weights / weights.sum())


def shuffled(rng: Generator, weights: np.ndarray, count: int) -> np.ndarray:
    """(count, len(weights)): each row holds every position once, and heavy ones tend to come first."""
    return np.argsort(rng.exponential(size=(count, len(weights))) / weights, axis=1, kind="stable")


def one_of(rng: Generator, lists: Sequence[Sequence[str]], which: ArrayLike) -> np.ndarray:
    """A word from each of the lists that `which` numbers."""
    words = np.array([word for words in lists for word in words], dtype=object)
    return words[Urns(np.repeat(np.arange(len(lists)), [len(words) for words in lists])).draw(rng, which)]


def distinct(count: int, propose: Callable[[int], pd.DataFrame]) -> pd.DataFrame:
    """Exactly `count` rows that differ in `pair`. `propose(n)` makes n attempts, and returns some of them."""
    rows = propose(count).drop_duplicates("pair")
    while len(rows) < count:
        rows = pd.concat([rows, propose(count // 2)]).drop_duplicates("pair")
    return rows.head(count)
