"""Who may be in a list."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from graphdb.schema import APPLIED_TO, DECLINED, JOB, MEMBER, NodeType
from ml.config import MatchingConfig
from ml.matrices import flipped, in_blocks, take
from ml.places import Commutes
from ml.snapshot import Jobs, Snapshot

Columns = np.ndarray | slice
"""Some of a pool's targets, in rising order."""
ALL = np.s_[:]


@dataclass(frozen=True, eq=False)
class Pool:
    """With `side` JOB, queries are places in `jobs` and targets are member rows. With MEMBER, the reverse."""

    snapshot: Snapshot
    jobs: Jobs
    side: NodeType
    config: MatchingConfig
    among: np.ndarray | None = None
    """[targets]: a further filter. Like the location filter, it changes who is listed but no score."""

    @property
    def width(self) -> int:
        return self._answered.shape[1]

    @property
    def height(self) -> int:
        return self._answered.shape[0]

    @property
    def queries(self) -> np.ndarray:
        """All that get a list: every job, or every discoverable member."""
        return np.arange(len(self.jobs)) if self.side == JOB else self.snapshot.listed(MEMBER)

    def pair(self, queries: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The members, then the jobs."""
        return (targets, queries) if self.side == JOB else (queries, targets)

    def eligible(self, queries: np.ndarray, targets: Columns = ALL) -> np.ndarray:
        """[queries, targets]: the member is discoverable, and has neither applied nor declined."""
        members, _ = self.pair(*self._grid(queries, targets))
        eligible = self.snapshot.nodes[MEMBER]["listed"].to_numpy(bool)[members]
        return eligible & ~self._answered[queries][:, targets].toarray()

    def wanted(self, queries: np.ndarray, targets: Columns = ALL) -> np.ndarray:
        eligible = self.eligible(queries, targets)
        return eligible if self.among is None else eligible & self.among[targets]

    def within_reach(self, queries: np.ndarray, targets: Columns = ALL) -> np.ndarray:
        """[queries, targets]: what the location filter lets through."""
        members, jobs = self.pair(*self._grid(queries, targets))
        if not self.config.location_filter:
            return np.ones(np.broadcast_shapes(members.shape, jobs.shape), bool)
        return self._commutes.allowed(members, jobs)

    def allowed(self, queries: np.ndarray) -> np.ndarray:
        """[queries, targets]: who may be listed."""
        return self.wanted(queries) & self.within_reach(queries)

    def too_far(self, queries: np.ndarray) -> np.ndarray:
        """[queries]: how many targets the location filter removes."""
        return self.count_wanted(queries, within_reach=False)

    def count_wanted(self, queries: np.ndarray, *, within_reach: bool) -> np.ndarray:
        """[queries]: the wanted targets on one side of the filter. Those of a location are counted as one."""
        listed = self.snapshot.nodes[MEMBER]["listed"].to_numpy(bool)
        wanted = listed if self.side == JOB else np.ones(self.width, bool)
        wanted = wanted if self.among is None else wanted & self.among
        firsts, copies = self.locations
        counts = np.bincount(copies[wanted], minlength=len(firsts))

        def count(block: slice) -> np.ndarray:
            counted = self.within_reach(queries[block], firsts) == within_reach
            rows, answered = self._answered[queries[block]].nonzero()
            gone = rows[wanted[answered] & counted[rows, copies[answered]]]
            return counted @ counts - np.bincount(gone, minlength=len(counted))

        found = np.concatenate([queries[:0], *in_blocks(count, len(queries), len(firsts))])
        return found if self.side == JOB else found * listed[queries]

    def distance(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Kilometres, or NaN."""
        return self._commutes.distance(*self.pair(queries, targets))

    def _grid(self, queries: np.ndarray, targets: Columns) -> tuple[np.ndarray, np.ndarray]:
        return queries[:, None], np.arange(self.width)[None, targets]

    @cached_property
    def _answered(self) -> sparse.csr_array:
        by_job = take(
            flipped(self.snapshot.matrix(APPLIED_TO) + self.snapshot.matrix(DECLINED)), self.jobs.rows
        )
        return (by_job if self.side == JOB else flipped(by_job)).astype(bool)

    @cached_property
    def locations(self) -> tuple[np.ndarray, np.ndarray]:
        """The first target at each distinct location, and for every target which location is its."""
        table = self.snapshot.nodes[MEMBER] if self.side == JOB else self.jobs.table
        copies = pd.factorize(table["locations"].map(tuple))[0]
        return np.unique(copies, return_index=True)[1], copies

    @cached_property
    def _commutes(self) -> Commutes:
        members, jobs = self.snapshot.nodes[MEMBER], self.jobs.table
        return Commutes(members["locations"].tolist(), jobs["locations"].tolist(), self.config.commute_km)
