"""Finding candidates in a very large pool: each group of like queries searches a shortlist of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from graphdb.progress import track
from ml import probing
from ml.matrices import largest, unit_rows
from ml.ranker.candidates import Finder
from ml.ranker.pairs import Pairs, in_form
from ml.ranker.ranker import FIXED_BLEND, Ranker

_LANDMARKS = 64
"""Queries are told apart by location through which of this many targets they reach."""
_SCOUTS = 32
"""This many of a group's queries show which targets are within its reach."""
_LEADERS = 16
"""Each signal's best targets are in a shortlist wherever they are, as its values are shares of the best."""


@dataclass(frozen=True, eq=False)
class Shortlists:
    finder: Finder
    ranker: Ranker
    embeddings: np.ndarray
    """[all that can be a query, any size]"""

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
        landmarks = np.arange(pool.width)[:: 1 + pool.width // _LANDMARKS]
        reach = pool.within_reach(np.arange(len(self.embeddings)), landmarks).astype(np.float32)
        tastes = self.embeddings - self.embeddings.mean(axis=0)
        return probing.grouped(np.hstack([unit_rows(tastes), unit_rows(reach)]))

    @cached_property
    def _targets(self) -> list[np.ndarray]:
        """The blend is a logit, so adding the log of the share in reach gives a target's log odds."""
        pool, groups = self.finder.pool, self._groups
        odds = np.empty((groups.shape[0], pool.width), np.float32)
        for row, own in zip(odds, probing.members(groups), strict=True):
            row[:] = np.log(pool.within_reach(own[:: 1 + len(own) // _SCOUTS]).mean(axis=0) + 1e-4)
        leaders = []
        for signal in track(self.finder.signals, "Shortlisting"):
            values = probing.mean_scores(groups, *self.finder.sides(signal))
            best, places = largest(values, _LEADERS)
            leaders.append(places)
            for feature, weight in (self.ranker.blend or FIXED_BLEND).items():
                if feature.partition("/")[0] == signal.name:
                    for row, own, top in zip(odds, values, best[:, 0], strict=True):  # a row fits the cache
                        row += weight * in_form(feature, own, top)
        chosen = largest(odds, probing.shortlist_length(pool.width))[1]
        return list(map(np.unique, np.hstack([chosen, *leaders])))
