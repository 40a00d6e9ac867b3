"""Why a member is matched to a job, and who can introduce them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from app.workflows import matching, ranking
from app.workflows.requests import PoolName, Posting, Request
from app.workspace import Workspace
from graphdb import listing
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.introductions import Introduction, introductions
from graphdb.schema import JOB, MEMBER
from ml.explain import Explanation, explain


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
    matching.require_listed(workspace, MEMBER, member_id)
    if isinstance(job, str):
        matching.require_listed(workspace, JOB, job)
    if not (explained := explain_matches(workspace, job, [member_id], request)):
        raise NearhireError(
            f"Member '{member_id}' declined this job or was rejected, so the pair has no score."
        )
    return explained[member_id]


def explain_matches(
    workspace: Workspace, job: str | Posting, member_ids: Sequence[str], request: Request
) -> dict[str, Explained]:
    """For members of the job's list under `request`. Those who may not be shown are left out."""
    graph, job_id = workspace.graph, job if isinstance(job, str) else ""
    details = listing.details(graph, [(job_id, id) for id in member_ids])
    prepared = cache(lambda pool: ranking.prepare(workspace, JOB, job, replace(request, pool=pool))[0])
    paths = introductions(graph, job_id, member_ids)
    explained = {}
    for (_, id), shown in details.items():
        member = ranking.row_of(prepared(request.pool).pool.snapshot, MEMBER, id)
        pools = (prepared(pool) for pool in (request.pool, PoolName.all))
        if not (holding := next((p for p in pools if p.pool.eligible(np.array([0]))[0, member]), None)):
            continue
        why = explain(holding, member)
        names = listing.names(graph, list(why.connections.effects))
        effects = {other: fall for other, fall in why.connections.effects.items() if other in names}
        why = replace(why, connections=replace(why.connections, effects=effects))
        explained[id] = Explained({"job_id": job_id, "member_id": id} | shown, why, names, paths[id])
    return explained
