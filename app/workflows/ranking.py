"""Live ranking: the published model on the graph as it is now. Importing this imports torch."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.workflows import models
from app.workflows.requests import PoolName, Posting, Request
from app.workspace import Workspace
from graphdb import listing
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.schema import JOB, MEMBER, NodeType
from ml.config import ModelName
from ml.matcher import Ranking
from ml.snapshot import Snapshot, describe

EXPORT_COLUMNS = ["job_id", "member_id", "rank", "score"]


def one_list(
    workspace: Workspace, side: NodeType, query: str | Posting, request: Request
) -> tuple[list[Row], int]:
    """The list, and how many the location filter removed."""
    ranking, queries = prepare(workspace, side, query, request)
    rows = [row for frame in ranking.lists(request.top, queries) for row in frame.to_dict("records")]
    return rows, int((ranking.pool.wanted(queries) & ~ranking.pool.within_reach(queries)).sum())


def export_matches(workspace: Workspace, side: NodeType, top: int, model: ModelName, out: Path) -> int:
    """Write a list for every open job, or every discoverable member. Returns the number of rows."""
    out.parent.mkdir(parents=True, exist_ok=True)
    written = 0
    with TemporaryDirectory(prefix=".nearhire-", dir=out.parent) as scratch:
        ranking = models.matcher(workspace).ranking(side, model=model, config=workspace.settings.matching)
        draft = Path(scratch, "matches.csv")
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(",".join(EXPORT_COLUMNS) + "\n")
            for frame in ranking.lists(top, csagnn=False):
                frame[EXPORT_COLUMNS].round(6).to_csv(file, header=False, index=False, lineterminator="\n")
                written += len(frame)
        draft.replace(out)
    return written


def prepare(
    workspace: Workspace, side: NodeType, query: str | Posting, request: Request
) -> tuple[Ranking, np.ndarray]:
    """The ranking that answers a request, and the query's number in it, as an array of one."""
    matcher = models.matcher(workspace)
    matcher = matcher if request.network else matcher.unconnected
    snapshot = matcher.snapshot
    if isinstance(query, Posting):
        node = describe("", [query.title], body=query.description, locations=query.locations)
        jobs, number = snapshot.new_job(node, query.skills, query.companies), 0
    else:
        row = row_of(snapshot, side, query)
        if request.pool != PoolName.new:
            matcher = matcher.forgetting(side, row)
        jobs, number = (snapshot.jobs(np.array([row])), 0) if side == JOB else (matcher.open_jobs, row)

    targets = (snapshot.nodes[MEMBER] if side == JOB else jobs.table)["id"]
    among = np.ones(len(targets), bool)
    if request.among is not None:
        among &= targets.isin(list(request.among)).to_numpy()
    if request.pool == PoolName.applicants:
        applied = listing.applications(workspace.graph, side, query) if isinstance(query, str) else []
        among &= targets.isin(applied).to_numpy()
    places = {"location_filter": request.location_filter, "commute_km": request.commute_km}
    if request.pool == PoolName.applicants and request.location_filter is None:
        places["location_filter"] = False  # whoever applied has accepted the distance
    config = workspace.settings.matching.model_copy(update={k: v for k, v in places.items() if v is not None})
    return matcher.ranking(side, jobs, request.model, among, config), np.array([number])


def row_of(snapshot: Snapshot, node: NodeType, id: str) -> int:
    if (row := int(snapshot.find(node, [id])[0])) < 0:
        raise NearhireError(
            f"{node.label} '{id}' was added outside `nearhire load`. Run `nearhire train` first."
        )
    return row
