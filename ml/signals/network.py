"""What the member's connections are, know and applied to. These speak for a member whose profile is thin."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from graphdb.schema import CONNECTED_TO
from ml.matrices import Matrix, flipped, inverse, scale_columns, scale_rows
from ml.signals.evidence import Evidence, Signal, remembered
from ml.snapshot import Jobs

_DOUBT = 2
"""Shares are taken as if everyone had this many more connections, so that one of one is not everything."""


def signals(evidence: Evidence, jobs: Jobs) -> Iterator[Signal]:
    if not evidence.snapshot.matrix(CONNECTED_TO).nnz:
        return
    members, applicants, job = _everyone(evidence), evidence.applicants(jobs), evidence.job_views(jobs)

    def signal(name: str, job_side: Matrix, source: bool = False) -> Signal:
        return Signal(name, members[name], job_side, source)

    yield signal("network.size", np.ones((len(jobs), 1), np.float32))
    yield signal("network.votes", applicants)
    yield signal("network.vote_share", applicants)
    yield signal("network.close_votes", applicants, source=True)
    yield signal("network.second_votes", applicants @ members["network.second_votes"], source=True)
    yield signal("network.insiders", jobs.company @ flipped(evidence.employed), source=True)
    yield signal("network.title", job["title"], source=True)
    yield signal("network.skills", job["skills"], source=True)


def member_side(evidence: Evidence, known: sparse.csr_array) -> dict[str, Matrix]:
    """Each signal's rows for people with these connections, [people, members]. They need not be real."""
    counts = known.sum(axis=1)
    share = scale_rows(known, 1 / (counts + _DOUBT))
    # Damped at both ends, so that a hub's word counts for less.
    degrees = np.diff(evidence.snapshot.matrix(CONNECTED_TO).indptr)
    even = scale_rows(scale_columns(known, inverse(degrees, 0.5)), inverse(counts, 0.5))
    return {
        "network.size": counts[:, None],
        "network.votes": known,
        "network.vote_share": share,
        "network.close_votes": even,
        "network.second_votes": even,
        "network.insiders": known,
        "network.title": share @ evidence.member_views["title"],
        "network.skills": share @ evidence.member_views["skills"],
    }


@remembered
def _everyone(evidence: Evidence) -> dict[str, Matrix]:
    return member_side(evidence, evidence.snapshot.matrix(CONNECTED_TO))
