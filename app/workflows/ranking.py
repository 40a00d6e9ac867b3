"""Live ranking on the graph as it is now, by the published model or by one fitted for the occasion.

Importing this imports torch.
"""

import numpy as np

from app.workflows import models
from app.workflows.requests import PoolName, Posting, Request
from app.workspace import Workspace
from graphdb import listing
from graphdb.errors import NearhireError
from graphdb.jobs import linked, read
from graphdb.schema import APPLIED_TO, CONNECTED_TO, JOB, MEMBER, NodeType
from ml.config import Device, ModelName
from ml.matcher import Matcher, Ranking
from ml.pool import Pool
from ml.recommenders.default import Ranked
from ml.recommenders.protocol import Scores
from ml.recommenders.registry import Spec
from ml.recommenders.study import CannotRun, Study, narrowed
from ml.snapshot import Jobs, Snapshot, describe

Query = str | Posting | None
"""Whom a list is for. None asks for every open job's, or every member's."""


def scores(workspace: Workspace, side: NodeType, query: Query, request: Request) -> tuple[Scores, np.ndarray]:
    """The requested model's, and the query's number in their pool, as an array of one."""
    if not Spec.parse(request.model).published:
        return _fitted(workspace, side, query, request)
    ranking, queries = prepare(workspace, side, query, request)
    return Ranked(ranking, with_csagnn=query is not None), queries


def prepare(
    workspace: Workspace, side: NodeType, query: Query, request: Request
) -> tuple[Ranking, np.ndarray]:
    """The published model's ranking for a request, and the query's number in it, as an array of one."""
    matcher, query = _matcher_for(workspace, side, query)
    matcher = matcher if request.network else matcher.unconnected
    if isinstance(query, str) and request.pool != PoolName.new:
        matcher = matcher.forgetting(side, row_of(matcher.snapshot, side, query))
    pool, queries = _pool(workspace, matcher.snapshot, matcher.open_jobs, side, query, request)
    return Ranked.by(matcher, ModelName(Spec.parse(request.model).name), pool).ranking, queries


def _matcher_for(workspace: Workspace, side: NodeType, query: Query) -> tuple[Matcher, Query]:
    """Reading the graph again takes long, and one job's list can do without the edits of other jobs.

    A job that has just been saved has no applications, so it ranks as its description did.
    """
    if side == JOB and query is not None and (kept := models.before_job_edits(workspace)):
        matcher, edited = kept
        if isinstance(query, Posting) or query not in edited:
            return matcher, query
        if matcher.snapshot.find(JOB, [query])[0] < 0 and (job := read(workspace.graph, query)):
            skills, companies = linked(workspace.graph, query)
            return matcher, Posting(job.title, job.description, job.locations, skills, companies, query)
    return models.matcher(workspace), query


def _fitted(
    workspace: Workspace, side: NodeType, query: Query, request: Request
) -> tuple[Scores, np.ndarray]:
    """The same from a model that is fitted now, and kept nowhere."""
    spec = Spec.parse(request.model)
    if isinstance(query, Posting) and not spec.entry.outsiders:
        raise NearhireError(
            f"{spec.name} ranks only for jobs in the graph. Load this one, or try --model emb."
        )
    material = models.material(workspace, workspace.settings.matching, Device.auto)
    snapshot = material.snapshot if request.network else material.snapshot.without(CONNECTED_TO)
    if isinstance(query, str) and request.pool != PoolName.new:  # no application is evidence for itself
        own = snapshot.links(APPLIED_TO)["target" if side == JOB else "source"] == row_of(
            snapshot, side, query
        )
        snapshot = snapshot.keeping({APPLIED_TO: ~own.to_numpy()})
    pool, queries = _pool(workspace, snapshot, snapshot.jobs(snapshot.listed(JOB)), side, query, request)
    try:
        return spec.fit(Study(narrowed(material, snapshot)))(pool), queries
    except CannotRun as error:
        raise NearhireError(f"{spec.name} cannot run. {error}") from error


def _pool(
    workspace: Workspace, snapshot: Snapshot, open_jobs: Jobs, side: NodeType, query: Query, request: Request
) -> tuple[Pool, np.ndarray]:
    jobs, number = open_jobs, 0
    if isinstance(query, Posting):
        node = describe(query.id, [query.title], body=query.description, locations=query.locations)
        jobs = snapshot.new_job(node, query.skills, query.companies)
    elif query is not None:
        row = row_of(snapshot, side, query)
        jobs, number = (snapshot.jobs(np.array([row])), 0) if side == JOB else (open_jobs, row)

    targets = (snapshot.nodes[MEMBER] if side == JOB else jobs.table)["id"]
    among = ~targets.isin(list(request.barred)).to_numpy()
    if request.among is not None:
        among &= targets.isin(list(request.among)).to_numpy()
    if request.pool == PoolName.applicants:
        applied = listing.applications(workspace.graph, side, query) if isinstance(query, str) else []
        among &= targets.isin(applied).to_numpy()
    places = {"location_filter": request.location_filter, "commute_km": request.commute_km}
    if request.pool == PoolName.applicants and request.location_filter is None:
        places["location_filter"] = False  # whoever applied has accepted the distance
    config = Spec.parse(request.model).options.applied_to(workspace.settings.matching)
    config = config.model_copy(update={k: v for k, v in places.items() if v is not None})
    return Pool(snapshot, jobs, side, config, among), np.array([number])


def row_of(snapshot: Snapshot, node: NodeType, id: str) -> int:
    if (row := int(snapshot.find(node, [id])[0])) < 0:
        raise NearhireError(f"{node.label} '{id}' was added outside a load. Run `nearhire refresh` first.")
    return row
