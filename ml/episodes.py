"""Splits that look like serving: a graph as it might have been, and the applications that it lacks.

Every model learns from episodes, so a target pair is never among its own inputs. The context's metapaths
are derived from the context's applications, which hides the metapath edges that a target causes too.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphdb.schema import APPLIED_TO, DECLINED, JOB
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


def episodes(snapshot: Snapshot, count: int, rng: np.random.Generator) -> list[Episode]:
    """Up to `count` episodes with disjoint targets: the latest periods, or without dates random folds."""
    days = snapshot.links(APPLIED_TO)["start"].dropna().to_numpy()
    dated = len(days) > _MOSTLY * len(snapshot.links(APPLIED_TO))
    return (_periods(snapshot, np.sort(days), count) if dated else []) or _folds(snapshot, count, rng)


def _periods(snapshot: Snapshot, days: np.ndarray, count: int) -> list[Episode]:
    applications, posted = snapshot.links(APPLIED_TO), snapshot.nodes[JOB]["day"]
    found: list[Episode] = []
    end, size = np.inf, int(np.ceil(_SHARE * len(days)))
    while len(found) < count and (left := np.searchsorted(days, end)) > size:
        start = days[left - size]
        if start == days[0]:
            break
        asked = applications["start"].between(start, end, inclusive="left").to_numpy()
        live = np.flatnonzero(posted.between(start, min(end, days[-1]), inclusive="left"))
        found.append(_episode(snapshot, snapshot.before(start), asked, live))
        end = start
    return found


def _folds(snapshot: Snapshot, count: int, rng: np.random.Generator) -> list[Episode]:
    """Where most open jobs have no applicants yet, a fold hides whole jobs, so they are new in it too."""
    applications, declines = snapshot.links(APPLIED_TO), snapshot.links(DECLINED)
    open_jobs, folds = snapshot.listed(JOB), round(1 / _SHARE)
    by_job = np.isin(open_jobs, applications["target"], invert=True).sum() > _MOSTLY * len(open_jobs)
    if by_job:
        job_fold = rng.permutation(snapshot.count(JOB)) % folds
        applied, declined = job_fold[applications["target"]], job_fold[declines["target"]]
    else:
        applied, declined = (rng.permutation(len(links)) % folds for links in (applications, declines))
    return [
        _episode(
            snapshot,
            snapshot.keeping({APPLIED_TO: applied != fold, DECLINED: declined != fold}),
            applied == fold,
            np.array([], int) if by_job else np.arange(snapshot.count(JOB)),
        )
        for fold in np.unique(applied)[:count]
    ]


def _episode(snapshot: Snapshot, context: Snapshot, asked: np.ndarray, live: np.ndarray) -> Episode:
    members, jobs = snapshot.links(APPLIED_TO)[asked][["source", "target"]].to_numpy().T
    return Episode(
        context, incidence(members, jobs, snapshot.matrix(APPLIED_TO).shape), np.union1d(live, jobs)
    )
