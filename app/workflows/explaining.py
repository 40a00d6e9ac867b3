"""Why a member is matched to a job, and who can introduce them."""

from dataclasses import dataclass, replace

import numpy as np

from app.workflows import matching, ranking
from app.workflows.requests import PoolName, Posting, Request, hirer, id_of
from app.workspace import Workspace
from graphdb import listing
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.introductions import Introduction, introductions
from graphdb.schema import JOB, MEMBER
from ml.explain import Explanation, explain
from ml.pool import Pool
from ml.recommenders.registry import Spec


@dataclass(frozen=True)
class Explained:
    details: Row
    """`job_id`, `member_id`, and what `graphdb.listing.details` gives."""
    why: Explanation
    names: dict[str, str | None]
    """Of the connections that `why` names."""
    introductions: list[Introduction]


def explain_match(workspace: Workspace, job: str | Posting, member_id: str, request: Request) -> Explained:
    """The score is the one in the job's list under `request`. An applicant's is the one among applicants."""
    if not (spec := Spec.parse(request.model)).published:
        raise NearhireError(
            f"{spec.name} ranks, but cannot say why. Only ranker and csagnn can be explained."
        )
    member_id = matching.require_listed(workspace, MEMBER, member_id)
    graph, pair = workspace.graph, (id_of(job), member_id)
    if isinstance(job, str):
        matching.require_listed(workspace, JOB, job)
    details = listing.details(graph, [pair]).get(pair)
    rankings = (
        ranking.prepare(workspace, JOB, job, replace(request, pool=pool))[0]
        for pool in (request.pool, PoolName.all)
    )
    holding = next((found for found in rankings if _holds(found.pool, member_id)), None) if details else None
    if not (details and holding):
        raise NearhireError(f"Member '{member_id}' declined this job or was rejected, so it has no score.")

    why = explain(holding, ranking.row_of(holding.pool.snapshot, MEMBER, member_id))
    names = listing.names(graph, list(why.connections.effects))
    effects = {other: fall for other, fall in why.connections.effects.items() if other in names}
    return Explained(
        {"job_id": pair[0], "member_id": member_id} | details,
        replace(why, connections=replace(why.connections, effects=effects)),
        names,
        introductions(graph, hirer(job), [member_id])[member_id],
    )


def _holds(pool: Pool, member_id: str) -> bool:
    return bool(pool.eligible(np.array([0]))[0, ranking.row_of(pool.snapshot, MEMBER, member_id)])
