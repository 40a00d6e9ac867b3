"""The protocols: what a model may learn from, and what it is asked."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from graphdb.schema import APPLIED_TO, DECLINED, JOB
from ml.episodes import Episode, episodes, is_dated, jobs_are_new
from ml.evaluation.plan import Protocol
from ml.recommenders.study import CannotRun
from ml.snapshot import Snapshot

MIN_APPLICATIONS = 20
_MIN_APPLICANTS = 5
_TRAINING, _VALIDATION, _TEST = range(3)


@dataclass(frozen=True, eq=False)
class Split:
    test: Episode
    """Its context is all that a model is given."""
    validation: Episode | None
    """With the same context and jobs."""
    method: str
    """A sentence for the report."""


def split(snapshot: Snapshot, protocol: Protocol, rng: np.random.Generator) -> Split:
    if (count := len(snapshot.links(APPLIED_TO))) < MIN_APPLICATIONS:
        raise CannotRun(
            f"Comparing models needs at least {MIN_APPLICATIONS} applications, and found {count}."
        )
    ways = {Protocol.date: _by_date, Protocol.random: _at_random, Protocol.per_job: _within_jobs}
    return ways[protocol](snapshot, rng)


def _by_date(snapshot: Snapshot, rng: np.random.Generator) -> Split:
    (test,) = episodes(snapshot, 1, rng)
    if test.start is not None:
        day = date(1970, 1, 1) + timedelta(int(test.start))
        return Split(test, None, f"The models saw the links dated before {day}, and predict what came after.")
    held_out = "the jobs, with all their applications," if jobs_are_new(snapshot) else "the applications"
    return Split(
        test, None, f"There are too few dates to split by, so a random tenth of {held_out} is held out."
    )


def _at_random(snapshot: Snapshot, rng: np.random.Generator) -> Split:
    """The first paper's. Declines are labelled pairs too, and are split alike."""

    def parts(count: int) -> np.ndarray:
        return np.digitize(rng.permutation(count), [count - 2 * (count // 10), count - count // 10])

    applied, declined = (parts(len(snapshot.links(relation))) for relation in (APPLIED_TO, DECLINED))
    method = "The applications are split 8:1:1 at random, so a model may see what came later."
    return _split(snapshot, applied, declined == _TRAINING, np.arange(snapshot.count(JOB)), method)


def _within_jobs(snapshot: Snapshot, rng: np.random.Generator) -> Split:
    """The second paper's. Undated applications count as the oldest, and equal dates fall at random."""
    links, declines = snapshot.links(APPLIED_TO), snapshot.links(DECLINED)
    order = np.lexsort((rng.random(len(links)), links["start"].fillna(-np.inf)))
    later = np.empty(len(links), int)
    later[order] = links.iloc[order].groupby("target").cumcount(ascending=False)
    applicants = links.groupby("target")["source"].transform("size").to_numpy()
    fifth = applicants // _MIN_APPLICANTS
    if not fifth.any():
        raise CannotRun(f"The per-job protocol needs a job with at least {_MIN_APPLICANTS} applications.")
    applied = np.select([later < fifth, later < 2 * fifth], [_TEST, _VALIDATION], _TRAINING)
    cut = links[applied != _TRAINING].groupby("target")["start"].min()
    known = ~(declines["start"] >= declines["target"].map(cut)).to_numpy()
    how = "by date" if is_dated(snapshot) else "at random, as there are too few dates"
    method = f"Each job with at least {_MIN_APPLICANTS} applications has them split 60/20/20 {how}."
    return _split(snapshot, applied, known, np.array([], int), method)


def _split(
    snapshot: Snapshot, applied: np.ndarray, declines: np.ndarray, live: np.ndarray, how: str
) -> Split:
    """`applied` gives each application's part, and `declines` selects those that are known."""
    known = snapshot.keeping({APPLIED_TO: applied == _TRAINING, DECLINED: declines})
    test, validation = (
        Episode.asking(snapshot, known, applied == part, live) for part in (_TEST, _VALIDATION)
    )
    return Split(test, validation, how)
