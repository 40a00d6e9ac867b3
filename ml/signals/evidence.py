"""What the signals are made from: a snapshot, and the work on it that no job being ranked changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from graphdb.schema import APPLIED_TO, MASTERS, REQUIRES, WORKED_AT, Relation
from ml.matrices import Matrix, flipped, incidence, rarity, scale_columns, take, unit_rows, weighted
from ml.snapshot import Jobs, Snapshot
from ml.text.views import Corpus, Views

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Signal:
    """The score of a pair is `members[member] @ jobs[job]`."""

    name: str
    """`topic.detail`. Explanations add up the signals of a topic."""
    members: Matrix
    jobs: Matrix
    source: bool = False
    """Whether its best pairs become candidates."""

    @property
    def present(self) -> bool:
        return all(np.any(side.data if sparse.issparse(side) else side) for side in (self.jobs, self.members))


@dataclass(frozen=True, eq=False)
class Evidence:
    snapshot: Snapshot
    corpus: Corpus
    seed: int
    memory: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def applied(self) -> sparse.csr_array:
        """[members, jobs]"""
        return self.snapshot.matrix(APPLIED_TO)

    @cached_property
    def employed(self) -> sparse.csr_array:
        """[members, companies]: current roles only."""
        roles = self.snapshot.links(WORKED_AT).loc[lambda links: links["end"] == np.inf]
        return incidence(roles["source"], roles["target"], self.snapshot.matrix(WORKED_AT).shape)

    def applicants(self, jobs: Jobs) -> sparse.csr_array:
        """[these jobs, members]"""
        return take(self._applicants, jobs.rows)

    def recent(self, half_life: float, relation: Relation = APPLIED_TO) -> sparse.csr_array:
        """[members, jobs]: dated links, halved every `half_life` days before the last application."""
        links = self.snapshot.links(relation).dropna(subset="start")
        age = (self.snapshot.links(APPLIED_TO)["start"].max() - links["start"]).fillna(0).clip(lower=0)
        return weighted(links["source"], links["target"], 0.5 ** (age / half_life), self.applied.shape)

    @cached_property
    def member_views(self) -> Views:
        """The text views, and `skills`, weighted by rarity."""
        return self.corpus.members | {"skills": self._rare(self.snapshot.matrix(MASTERS))}

    @cached_property
    def all_job_views(self) -> Views:
        return self.corpus.jobs | {"skills": self._rare(self.snapshot.matrix(REQUIRES))}

    def job_views(self, jobs: Jobs) -> Views:
        return self.corpus.of(jobs) | {"skills": self._rare(jobs.skills)}

    @cached_property
    def _applicants(self) -> sparse.csr_array:
        return flipped(self.applied)

    @cached_property
    def _skill_rarity(self) -> np.ndarray:
        holders = sparse.vstack([self.snapshot.matrix(MASTERS), self.snapshot.matrix(REQUIRES)])
        return rarity(holders.sum(axis=0), holders.shape[0])

    def _rare(self, skills: sparse.csr_array) -> sparse.csr_array:
        return unit_rows(scale_columns(skills, self._skill_rarity))


def remembered(work: Callable[[Evidence], T]) -> Callable[[Evidence], T]:
    """Do `work` once per body of evidence, so that ranking one more job costs only that job's side."""

    @wraps(work)
    def recall(evidence: Evidence) -> T:
        if work not in evidence.memory:
            evidence.memory[work] = work(evidence)
        return evidence.memory[work]

    return recall
