"""Who else applied: the signals for a job that already has applicants."""

from collections.abc import Iterator

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from graphdb.schema import JOB, MEMBER
from ml.matrices import damped, take, unit_rows
from ml.signals.evidence import Evidence, Signal, remembered
from ml.snapshot import Jobs

_FACTORISATIONS = {"als": (192, 40, 40), "als_broad": (64, 10, 50)}
"""Factors, confidence and penalty: one suits a few applications a member, the other dozens."""
_STARTS = 4096


def signals(evidence: Evidence, jobs: Jobs) -> Iterator[Signal]:
    applied, applicants = evidence.applied, evidence.applicants(jobs)
    if not applicants.nnz:
        return
    # RP3beta: a walk from the member to a job, to its applicants, to their jobs, with popularity damped.
    onward = damped(applicants, rows=0.3) @ damped(applied, rows=1)
    yield Signal("peers.rp3beta", damped(applied, rows=1, columns=1), onward, source=True)
    cosine = unit_rows(applicants) @ damped(applied, columns=0.5)
    yield Signal("peers.shared_applicants", damped(applied, rows=0.5), cosine, source=True)
    yield Signal("peers.close_jobs", damped(applied, rows=0.5), cosine.power(2))
    for name, (members, all_jobs) in _factors(evidence).items():
        own = take(all_jobs, jobs.rows)
        yield Signal(f"peers.{name}", members, own, source=True)
        yield Signal(f"peers.{name}_cosine", unit_rows(members), unit_rows(own))
    for name in ("title", "skills"):
        view = evidence.member_views[name]
        yield Signal(f"peers.{name}", view, unit_rows(applicants @ view))


@remembered
def _factors(evidence: Evidence) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    found, rng = {}, np.random.default_rng(evidence.seed)
    for name, (size, alpha, penalty) in _FACTORISATIONS.items():
        with threadpool_limits(1, "blas"):  # implicit runs its own threads
            model = AlternatingLeastSquares(size, penalty, alpha, iterations=8)
            model.user_factors = _start(evidence.snapshot.keys(MEMBER), size, rng)
            model.item_factors = _start(evidence.snapshot.keys(JOB), size, rng)
            model.fit(sparse.csr_matrix(evidence.applied), show_progress=False)
        found[name] = model.user_factors, model.item_factors
    return found


def _start(keys: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Random factors that follow a node's id. If they followed its row, one new node would change all."""
    first, second = rng.random((2, _STARTS, size), np.float32)
    uniform = first[keys % _STARTS] + second[keys // _STARTS % _STARTS]
    return (uniform - (uniform >= 1)) * 0.01  # as implicit draws them
