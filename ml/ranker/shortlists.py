"""Finding candidates in a very large pool: each group of like queries searches a shortlist of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from graphdb.progress import track
from ml import probing
from ml.matrices import flipped, largest, product, unit_rows
from ml.ranker.candidates import NEARNESS, Finder, nearness
from ml.ranker.pairs import Pairs, in_form
from ml.ranker.ranker import FIXED_BLEND, Ranker

_LANDMARKS = 64
"""Queries are alike if they reach, and score, this many targets alike."""
_SCOUTS = 32
"""This many of a group's queries show which targets are within its reach."""
_LEADERS = 16
"""Each signal's best targets are in a shortlist wherever they are, as its values are shares of the best."""


@dataclass(frozen=True, eq=False)
class Shortlists:
    finder: Finder
    ranker: Ranker

    def candidates(self, queries: np.ndarray, count: int) -> Iterator[Pairs]:
        """As `Finder.candidates`, group by group. A list that its shortlist cannot fill is found exactly."""
        pool, short = self.finder.pool, [queries[:0]]
        for group in np.unique(self.group[queries]):
            own = queries[self.group[queries] == group]
            reachable, too_far = (pool.count_wanted(own, within_reach=side) for side in (True, False))
            found = Pairs.join(
                list(replace(self.finder, targets=self._targets[group]).candidates(own, count))
            )
            filled = found.valid.sum(axis=1) >= reachable.clip(max=count)
            short.append(own[~filled])
            yield replace(found, too_far=too_far).rows(np.flatnonzero(filled))
        yield from self.finder.candidates(np.concatenate(short), count)

    @cached_property
    def group(self) -> np.ndarray:
        """Each query's."""
        return self._groups.T.tocsr().indices

    @cached_property
    def _groups(self) -> sparse.csr_array:
        pool = self.finder.pool
        queries, landmarks = np.arange(pool.height), np.arange(pool.width)[:: 1 + pool.width // _LANDMARKS]
        places = pool.within_reach(queries, landmarks) + nearness(pool, queries, landmarks[None])
        tastes = np.zeros_like(places)
        for signal in self.finder.signals:
            if weight := FIXED_BLEND.get(signal.name):
                own, targets = self.finder.sides(signal)
                tastes += weight * product(own, flipped(targets[landmarks]))
        tastes -= tastes.mean(axis=1, keepdims=True)
        return probing.grouped(np.hstack([unit_rows(places), unit_rows(tastes)]))

    @cached_property
    def _targets(self) -> list[np.ndarray]:
        """By the blend, which is log odds. Penalties are left out, as they may hold for one query only."""
        pool, groups, leaders = self.finder.pool, self._groups, []
        odds = np.stack([self._by_place(own[:: 1 + len(own) // _SCOUTS]) for own in probing.members(groups)])
        for signal in track(self.finder.signals, "Shortlisting"):
            values = probing.mean_scores(groups, *self.finder.sides(signal))
            best, places = largest(values, _LEADERS)
            leaders.append(places)
            for row, own, top in zip(odds, values, best[:, 0], strict=True):  # a row fits the cache
                row += self._weighed(signal.name, own, top).clip(min=0)
        chosen = largest(odds, probing.shortlist_length(pool.width))[1]
        return list(map(np.unique, np.hstack([chosen, *leaders])))

    def _by_place(self, scouts: np.ndarray) -> np.ndarray:
        """[targets]: the log of the scouts' mean odds, by distance and the location filter alone."""
        pool = self.finder.pool
        firsts, copies = pool.locations
        odds = np.exp(self._weighed(NEARNESS, nearness(pool, scouts, firsts[None]), 1))
        return np.log((odds * pool.within_reach(scouts, firsts)).mean(axis=0) + 1e-4)[copies]

    def _weighed(self, signal: str, values: np.ndarray, best: float) -> np.ndarray:
        """One signal's part of the blend."""
        blend = (self.ranker.blend or FIXED_BLEND).items()
        parts = (w * in_form(name, values, best) for name, w in blend if name.partition("/")[0] == signal)
        return sum(parts, np.zeros_like(values))
