"""Who may be in a list."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphdb.schema import APPLIED_TO, DECLINED, JOB, MEMBER, NodeType
from ml.config import MatchingConfig
from ml.matrices import flipped, take
from ml.places import Commutes
from ml.snapshot import Jobs, Snapshot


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

    def pair(self, queries: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The members, then the jobs."""
        return (targets, queries) if self.side == JOB else (queries, targets)

    def eligible(self, queries: np.ndarray) -> np.ndarray:
        """[queries, targets]: the member is discoverable, and has neither applied nor declined."""
        members, _ = self.pair(*self._grid(queries))
        eligible = self.snapshot.nodes[MEMBER]["listed"].to_numpy(bool)[members]
        return eligible & (self._answered[queries].toarray() == 0)

    def wanted(self, queries: np.ndarray) -> np.ndarray:
        return self.eligible(queries) if self.among is None else self.eligible(queries) & self.among

    def within_reach(self, queries: np.ndarray) -> np.ndarray:
        """[queries, targets]: what the location filter lets through."""
        if not self.config.location_filter:
            return np.ones((len(queries), self.width), bool)
        return self._commutes.allowed(*self.pair(*self._grid(queries)))

    def distance(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Kilometres, or NaN."""
        return self._commutes.distance(*self.pair(queries, targets))

    def _grid(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return queries[:, None], np.arange(self.width)[None, :]

    @cached_property
    def _answered(self) -> sparse.csr_array:
        by_job = take(
            flipped(self.snapshot.matrix(APPLIED_TO) + self.snapshot.matrix(DECLINED)), self.jobs.rows
        )
        return (by_job if self.side == JOB else flipped(by_job)).astype(bool)

    @cached_property
    def _commutes(self) -> Commutes:
        members, jobs = self.snapshot.nodes[MEMBER], self.jobs.table
        return Commutes(members["locations"].tolist(), jobs["locations"].tolist(), self.config.commute_km)
