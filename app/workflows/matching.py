"""Ranked lists. One comes from the stored scores where they are current and suffice, with no model loaded."""

from dataclasses import dataclass, replace

from app.workflows import models
from app.workflows.requests import Posting, Request
from app.workspace import Workspace
from graphdb import listing, lists
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.schema import JOB, MEMBER, TOP_CANDIDATE, TOP_JOB, NodeType
from ml.config import ModelName

_TRAINED = (ModelName.ranker, ModelName.csagnn)
"""What `train` makes. The other models are fitted when they are asked for."""


@dataclass(frozen=True)
class Matches:
    rows: list[Row]
    """`job_id`, `member_id`, `rank`, `score`, `csagnn_score`, and what `graphdb.listing.details` adds."""
    too_far: int
    """How many the location filter removed from the pool."""
    learned: bool
    """False where there was too little history, and the fixed blend ranked."""


def for_job(workspace: Workspace, job: str | Posting, request: Request) -> Matches:
    return _matches(workspace, JOB, job, request)


def for_member(workspace: Workspace, member_id: str, request: Request) -> Matches:
    return _matches(workspace, MEMBER, member_id, request)


def require_listed(workspace: Workspace, node: NodeType, id: str) -> None:
    listed = listing.is_listed(workspace.graph, node, id)
    if listed is None:
        raise NearhireError(f"There is no {node.label.lower()} with the id '{id}'.")
    if not listed:
        state = "closed" if node == JOB else "not discoverable"
        raise NearhireError(f"{node.label} '{id}' is {state}, so it is left out of matching.")


def _matches(workspace: Workspace, side: NodeType, query: str | Posting, request: Request) -> Matches:
    model = models.require_published(workspace) if request.model in _TRAINED else None
    learned = not model or bool(model.report.candidates if side == JOB else model.report.jobs_for_members)
    if isinstance(query, str):
        require_listed(workspace, side, query)
        if model and (stored := _stored(workspace, model, side, query, request)):
            rows = _shown(workspace, stored)
            if len(rows) == len(stored) and not any(row["applied"] for row in rows):
                return Matches(rows, stored[0]["too_far"], learned)

    from app.workflows import ranking

    found, too_far = ranking.one_list(workspace, side, query, request)
    return Matches(_shown(workspace, found), too_far, learned)


def _stored(
    workspace: Workspace, model: models.Published, side: NodeType, id: str, request: Request
) -> list[Row]:
    then, now = model.config, workspace.settings.matching
    relation, length = (TOP_CANDIDATE, then.stored_candidates) if side == JOB else (TOP_JOB, then.stored_jobs)
    same_places = (then.location_filter, then.commute_km) == (now.location_filter, now.commute_km)
    usual = replace(request, top=length) == Request(top=length)
    if model.stale or not (usual and same_places and request.top <= length):
        return []
    return lists.one(workspace.graph, relation, id, model.version)[: request.top]


def _shown(workspace: Workspace, found: list[Row]) -> list[Row]:
    by_pair = {(row["job_id"], row["member_id"]): row for row in found}
    details = listing.details(workspace.graph, list(by_pair))
    shown = [row | details[pair] for pair, row in by_pair.items() if pair in details]
    return [
        {name: value for name, value in row.items() if name != "too_far"} | {"rank": rank}
        for rank, row in enumerate(shown, start=1)
    ]
