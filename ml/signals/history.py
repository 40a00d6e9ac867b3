"""The job against the jobs that the member applied to before. These work for a job with no applicants."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from graphdb.schema import DECLINED, JOB
from ml.matrices import Matrix, powered, scale_rows, unit_rows
from ml.probing import roughly_nearest
from ml.signals.evidence import Evidence, Signal, remembered
from ml.snapshot import Jobs

_SIMILAR_JOBS = 200
_HAIR = 1e-3


def signals(evidence: Evidence, jobs: Jobs) -> Iterator[Signal]:
    histories = _histories(evidence)[1]
    for name, job in evidence.job_views(jobs).items():
        yield Signal(f"history.{name}", _tastes(evidence)[name], job, source=name != "spelling")
        similar = roughly_nearest(job, _past_views(evidence)[name], _SIMILAR_JOBS)
        close = powered(similar, 4)
        yield Signal(f"history.{name}_closest", histories["all"], powered(similar, 16))
        yield Signal(f"history.{name}_wide", histories["lately"], powered(similar, 2), source=name == "text")
        for period in ("all", "year", "quarter"):
            yield Signal(f"history.{name}_{period}", histories[period], close, source=period != "year")
        yield Signal(f"declines.{name}", histories["declined"], close)


@remembered
def _histories(evidence: Evidence) -> tuple[np.ndarray, dict[str, sparse.csr_array]]:
    """The rows of the jobs that have had an answer, and weighings of [members, those jobs]."""
    declined = evidence.snapshot.matrix(DECLINED)
    past = np.union1d(evidence.applied.indices, declined.indices)
    weighings = {
        "all": evidence.applied,
        "year": evidence.recent(365),
        "lately": evidence.recent(365) + evidence.applied * 0.25,
        "quarter": evidence.recent(90),
        "declined": declined,
    }
    return past, {name: matrix[:, past] for name, matrix in weighings.items()}


@remembered
def _past_views(evidence: Evidence) -> dict[str, Matrix]:
    """Each a hair shorter by its id, so that among many equal jobs it is always the same that are nearest."""
    past = _histories(evidence)[0]
    lengths = 1 - _HAIR * evidence.snapshot.keys(JOB)[past] / 2.0**64
    return {name: scale_rows(view[past], lengths) for name, view in evidence.all_job_views.items()}


@remembered
def _tastes(evidence: Evidence) -> dict[str, Matrix]:
    """The direction of the jobs that each member applied to, in each view."""
    return {name: unit_rows(evidence.applied @ view) for name, view in evidence.all_job_views.items()}
