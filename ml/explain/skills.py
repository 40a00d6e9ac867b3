"""A job's skills against a member's."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphdb.people import enough_witnesses
from graphdb.schema import CONNECTED_TO, MASTERS, REQUIRES, SKILL
from ml.matrices import flipped, product, unit_rows
from ml.signals.evidence import Evidence, remembered
from ml.snapshot import Jobs

_RELATED = 0.3
"""Two skills are related when the cosine of the profiles and jobs that list them is at least this."""


@dataclass(frozen=True)
class Skills:
    """Each required skill is met, related or missing."""

    met: list[str]
    related: dict[str, str]
    """A required skill, and the member's skill that usually goes with it."""
    missing: list[str]
    inferred: dict[str, int]
    """An unmet skill that is common around the member, and how many connections list it. It is a guess."""


def compare_skills(evidence: Evidence, jobs: Jobs, member: int) -> Skills:
    """For the first of `jobs`."""
    snapshot = evidence.snapshot
    masters, titles = snapshot.matrix(MASTERS), snapshot.nodes[SKILL]["titles"]
    required, held = jobs.skills[[0]].indices, masters[[member]].indices
    unmet = np.setdiff1d(required, held)

    def name(skill: int) -> str:
        return next(iter(titles[skill]), snapshot.nodes[SKILL]["id"][skill])

    related = {}
    if len(unmet) and len(held):
        likeness = product(_listings(evidence)[unmet], flipped(_listings(evidence)[held]))
        related = {
            s: held[row.argmax()] for s, row in zip(unmet, likeness, strict=True) if row.max() >= _RELATED
        }
    around = masters[snapshot.matrix(CONNECTED_TO)[[member]].indices]
    enough = enough_witnesses(int(np.count_nonzero(np.diff(around.indptr))))
    witnesses = around.sum(axis=0)
    return Skills(
        met=[name(skill) for skill in np.intersect1d(required, held)],
        related={name(wanted): name(own) for wanted, own in related.items()},
        missing=[name(skill) for skill in unmet if skill not in related],
        inferred={name(skill): int(witnesses[skill]) for skill in unmet if witnesses[skill] >= enough},
    )


@remembered
def _listings(evidence: Evidence) -> sparse.csr_array:
    """[skills, members and jobs], with unit rows."""
    listed = sparse.vstack([evidence.snapshot.matrix(MASTERS), evidence.snapshot.matrix(REQUIRES)])
    return unit_rows(flipped(listed))
