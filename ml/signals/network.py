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
_BESIDE_OWN = 0.25
"""How much connections' titles or skills count for a member who states their own."""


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


def member_side(evidence: Evidence, members: np.ndarray, known: sparse.csr_array) -> dict[str, Matrix]:
    """Each signal's rows for these members, if their rows of connections were `known`."""
    counts = known.sum(axis=1)
    share = scale_rows(known, 1 / (counts + _DOUBT))
    # Damped at both ends, so that a hub's word counts for less.
    degrees = np.diff(evidence.snapshot.matrix(CONNECTED_TO).indptr)
    even = scale_rows(scale_columns(known, inverse(degrees, 0.5)), inverse(counts, 0.5))

    def circle(view: str) -> Matrix:
        weights = np.where(_silent(evidence)[view][members], 1, _BESIDE_OWN)
        return scale_rows(share, weights) @ evidence.member_views[view]

    return {
        "network.size": counts[:, None],
        "network.votes": known,
        "network.vote_share": share,
        "network.close_votes": even,
        "network.second_votes": even,
        "network.insiders": known,
        "network.title": circle("title"),
        "network.skills": circle("skills"),
    }


@remembered
def _everyone(evidence: Evidence) -> dict[str, Matrix]:
    known = evidence.snapshot.matrix(CONNECTED_TO)
    return member_side(evidence, np.arange(known.shape[0]), known)


@remembered
def _silent(evidence: Evidence) -> dict[str, np.ndarray]:
    """For each view, the members whose own profile says nothing in it."""
    return {name: abs(view).sum(axis=1) == 0 for name, view in evidence.member_views.items()}
