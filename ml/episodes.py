"""Splits that look like serving: a graph as it might have been, and the applications that it lacks.

Every model learns from episodes, so a target pair is never among its own inputs. The context's metapaths
are derived from the context's applications, which hides the metapath edges that a target causes too.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from graphdb.schema import APPLIED_TO, DECLINED, JOB, Relation
from ml.matrices import incidence
from ml.snapshot import Snapshot

_SHARE = 0.1
"""Of the applications, the share that one episode asks for."""
_MOSTLY = 0.5


@dataclass(frozen=True, eq=False)
class Episode:
    context: Snapshot
    targets: sparse.csr_array
    """[members, jobs]: 1 for each application to predict."""
    jobs: np.ndarray
    """The rows of the jobs that could be applied to."""
    start: float | None = None
    """The day on which it begins, if it is a period."""

    @staticmethod
    def asking(snapshot: Snapshot, context: Snapshot, asked: np.ndarray, live: np.ndarray) -> "Episode":
        """`asked` selects among the snapshot's applications. Their jobs count as live too."""
        members, jobs = snapshot.links(APPLIED_TO)[asked][["source", "target"]].to_numpy().T
        targets = incidence(members, jobs, snapshot.matrix(APPLIED_TO).shape)
        return Episode(context, targets, np.union1d(live, jobs))


def episodes(snapshot: Snapshot, count: int, rng: np.random.Generator) -> list[Episode]:
    """Up to `count` episodes with disjoint targets: the latest periods, or without dates random folds."""
    periods = _periods(snapshot, count) if is_dated(snapshot) else []
    return periods or folds(snapshot, count, rng, by_job=jobs_are_new(snapshot))


def is_dated(snapshot: Snapshot) -> bool:
    """Whether most applications have a date."""
    return snapshot.links(APPLIED_TO)["start"].count() > _MOSTLY * len(snapshot.links(APPLIED_TO))


def jobs_are_new(snapshot: Snapshot) -> bool:
    """Whether most open jobs have no applicants yet. A fold then hides whole jobs, so they are new in it."""
    new = np.isin(snapshot.listed(JOB), snapshot.links(APPLIED_TO)["target"], invert=True)
    return new.sum() > _MOSTLY * len(new)


def _periods(snapshot: Snapshot, count: int) -> list[Episode]:
    applications, posted = snapshot.links(APPLIED_TO), snapshot.nodes[JOB]["day"]
    days = np.sort(applications["start"].dropna())
    found: list[Episode] = []
    end, size = np.inf, int(np.ceil(_SHARE * len(days)))
    while len(found) < count and (left := np.searchsorted(days, end)) > size:
        start = days[left - size]
        if start == days[0]:
            break
        asked = applications["start"].between(start, end, inclusive="left").to_numpy()
        live = np.flatnonzero(posted.between(start, min(end, days[-1]), inclusive="left"))
        found.append(replace(Episode.asking(snapshot, snapshot.before(start), asked, live), start=start))
        end = start
    return found


def folds(snapshot: Snapshot, count: int, rng: np.random.Generator, *, by_job: bool = False) -> list[Episode]:
    """Up to `count` random tenths of the applications, or of the jobs with all their applications.

    Ids decide the fold, so what one model held out is held out of the next too, and they can be compared.
    """
    salt = rng.integers(2**63, dtype=np.uint64)

    def fold_of(relation: Relation) -> np.ndarray:
        jobs = snapshot.links(relation)["target"]
        keys = snapshot.keys(JOB)[jobs] if by_job else snapshot.link_keys(relation)
        return pd.util.hash_array(keys ^ salt) % round(1 / _SHARE)

    applied, declined = fold_of(APPLIED_TO), fold_of(DECLINED)
    return [
        Episode.asking(
            snapshot,
            snapshot.keeping({APPLIED_TO: applied != fold, DECLINED: declined != fold}),
            applied == fold,
            np.array([], int) if by_job else np.arange(snapshot.count(JOB)),
        )
        for fold in np.unique(applied)[:count]
    ]
