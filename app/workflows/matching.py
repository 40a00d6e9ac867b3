"""Ranked lists. One comes from the stored scores where they are current and suffice, with no model loaded."""

from dataclasses import dataclass, replace

from app.workflows import models, showing
from app.workflows.requests import PoolName, Posting, Request, id_of
from app.workflows.showing import Via
from app.workspace import Workspace
from graphdb import job_edits, listing, lists, pools, shortlists
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.schema import ID_COLUMNS, JOB, MEMBER, TOP_CANDIDATE, TOP_JOB, NodeType
from ml.recommenders.registry import Spec


@dataclass(frozen=True)
class Matches:
    rows: list[Row]
    """`job_id`, `member_id`, `rank`, `score`, `csagnn_score`, and what `graphdb.listing.details` adds."""
    too_far: int
    """How many the location filter removed from the pool."""
    learned: bool
    """False where there was too little history, and the fixed blend ranked."""
    version: str | None
    """The published model's. None where another was fitted for this list."""


def for_job(workspace: Workspace, job: str | Posting, request: Request, via: Via | None = None) -> Matches:
    """With `via`, the list is logged as shown."""
    return _matches(workspace, JOB, job, request, via)


def for_member(workspace: Workspace, member_id: str, request: Request, via: Via | None = None) -> Matches:
    return _matches(workspace, MEMBER, member_id, request, via)


def require_listed(workspace: Workspace, node: NodeType, id: str) -> str:
    """The id that the graph knows it by, which for a merged member may be another."""
    listed = listing.is_listed(workspace.graph, node, id)
    if listed is None and node == MEMBER and (first := listing.first_ids(workspace.graph).get(id)):
        id, listed = first, listing.is_listed(workspace.graph, node, first)
    if listed is None:
        raise NearhireError(f"There is no {node.label.lower()} with the id '{id}'.")
    if not listed:
        state = "closed" if node == JOB else "not discoverable"
        raise NearhireError(f"{node.label} '{id}' is {state}, so it is left out of matching.")
    return id


def _matches(
    workspace: Workspace, side: NodeType, query: str | Posting, request: Request, via: Via | None
) -> Matches:
    model = models.require_published(workspace) if Spec.parse(request.model).published else None
    if isinstance(query, str):
        query = require_listed(workspace, side, query)
    learned = not model or bool(model.report.candidates if side == JOB else model.report.jobs_for_members)
    rows, too_far = _rows(workspace, model, side, query, request)
    matches = Matches(rows, too_far, learned, model.version if model else None)
    if via:
        entries = tuple(row[ID_COLUMNS[side][1]] for row in rows)
        showing.log(workspace, via, request.model, matches.version, side, [(id_of(query), entries)])
    return matches


def _rows(
    workspace: Workspace,
    model: models.Published | None,
    side: NodeType,
    query: str | Posting,
    request: Request,
) -> tuple[list[Row], int]:
    barred = _barred(workspace, side, query, request)
    if model and isinstance(query, str) and (stored := _stored(workspace, model, side, query, request)):
        # Its spare places usually make up for those who have dropped out since, and then no model runs.
        rows = _shown(workspace, [row for row in stored if row[ID_COLUMNS[side][1]] not in barred])
        rows = rows[: request.top]
        if len(rows) == min(request.top, len(stored)) and not any(row["applied"] for row in rows):
            return rows, stored[0]["too_far"]

    from app.workflows import live_lists

    request, length = replace(request, barred=barred), request.top
    while True:  # a kept matcher may not have seen an opt-out, whose place goes to the next in line
        found, too_far = live_lists.one_list(workspace, side, query, replace(request, top=length))
        rows = _shown(workspace, found)
        if len(rows) >= request.top or len(found) < length:
            return rows[: request.top], too_far
        length = request.top + 2 * (length - len(rows))


def _barred(workspace: Workspace, side: NodeType, query: str | Posting, request: Request) -> set[str]:
    """What recruiters have ruled out, which counts at once. Whoever applied is not being approached."""
    barred = {*request.barred, *shortlists.rejected(workspace.graph, side, id_of(query))}
    if side == JOB and request.pool != PoolName.applicants:
        barred |= pools.off_limits(workspace.graph)
    return barred


def _stored(
    workspace: Workspace, model: models.Published, side: NodeType, id: str, request: Request
) -> list[Row]:
    then, now = model.config, workspace.settings.matching
    relation, length = (TOP_CANDIDATE, then.stored_candidates) if side == JOB else (TOP_JOB, then.stored_jobs)
    same_places = (then.location_filter, then.commute_km) == (now.location_filter, now.commute_km)
    usual = replace(request, top=length) == Request(top=length)
    reranked = side == JOB and workspace.settings.fairness.attribute
    if reranked or not (usual and same_places and request.top <= length):
        return []
    if model.stale:
        edited = job_edits.since(workspace.graph, model.revision)
        if side != JOB or edited is None or id in edited:
            return []
    return lists.one(workspace.graph, relation, id, model.version)


def _shown(workspace: Workspace, found: list[Row]) -> list[Row]:
    by_pair = {(row["job_id"], row["member_id"]): row for row in found}
    details = listing.details(workspace.graph, list(by_pair))
    shown = [row | details[pair] for pair, row in by_pair.items() if pair in details]
    return [
        {name: value for name, value in row.items() if name != "too_far"} | {"rank": rank}
        for rank, row in enumerate(shown, start=1)
    ]
