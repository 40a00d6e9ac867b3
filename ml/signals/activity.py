"""Facts about one side alone: how active a member is, how full a profile, how sought-after a job."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from graphdb.schema import APPLIED_TO, DECLINED, MASTERS, MEMBER
from ml.signals.evidence import Evidence, Signal, remembered
from ml.snapshot import Jobs


def signals(evidence: Evidence, jobs: Jobs) -> Iterator[Signal]:
    every_member, every_job = _column(np.ones(evidence.snapshot.count(MEMBER))), _column(np.ones(len(jobs)))
    for name, values in _members(evidence).items():
        yield Signal(
            name, _column(values), every_job, source=name in ("activity.applications", "activity.month")
        )
    yield Signal(
        "demand.applicants", every_member, _column(evidence.applicants(jobs).sum(axis=1)), source=True
    )
    age = (evidence.snapshot.links(APPLIED_TO)["start"].max() - jobs.table["day"]).clip(lower=0)
    yield Signal("demand.freshness", every_member, _column(_freshness(age)))
    yield Signal("demand.skills", every_member, _column(jobs.skills.sum(axis=1)))


@remembered
def _members(evidence: Evidence) -> dict[str, np.ndarray]:
    snapshot = evidence.snapshot
    days = snapshot.links(APPLIED_TO).groupby("source")["start"].agg(["min", "max"])
    days = days.reindex(range(snapshot.count(MEMBER)))
    ages = days["max"].max() - days
    return {
        "activity.applications": evidence.applied.sum(axis=1),
        "activity.year": evidence.recent(365).sum(axis=1),
        "activity.month": evidence.recent(30).sum(axis=1),
        "activity.first": _freshness(ages["min"]),
        "activity.last": _freshness(ages["max"]),
        "declines.count": snapshot.matrix(DECLINED).sum(axis=1),
        "declines.recent": evidence.recent(90, DECLINED).sum(axis=1),
        "profile.skills": snapshot.matrix(MASTERS).sum(axis=1),
        "profile.length": np.log1p(snapshot.nodes[MEMBER]["text"].map(len).to_numpy()),
    }


def _freshness(days: pd.Series) -> np.ndarray:
    """1 for today, a half for a month ago, and 0 for an unknown date."""
    return (1 / (1 + days / 30)).fillna(0).to_numpy()


def _column(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)[:, None]
