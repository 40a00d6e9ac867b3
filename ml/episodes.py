"""Splits that look like serving: a graph as it might have been, and the applications that it lacks.

Every model learns from episodes, so a target pair is never among its own inputs. The context's metapaths
are derived from the context's applications, which hides the metapath edges that a target causes too.
"""

from dataclasses import dataclass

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
    """Where most open jobs have no applicants yet, a fold hides whole jobs, so they are new in it too.

    Ids decide the fold, so what one model held out is held out of the next too, and they can be compared.
    """
    applications, open_jobs = snapshot.links(APPLIED_TO), snapshot.listed(JOB)
    by_job = np.isin(open_jobs, applications["target"], invert=True).sum() > _MOSTLY * len(open_jobs)
    salt = rng.integers(2**63, dtype=np.uint64)

    def fold_of(relation: Relation) -> np.ndarray:
        jobs = snapshot.links(relation)["target"]
        keys = snapshot.keys(JOB)[jobs] if by_job else snapshot.link_keys(relation)
        return pd.util.hash_array(keys ^ salt) % round(1 / _SHARE)

    applied, declined = fold_of(APPLIED_TO), fold_of(DECLINED)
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
