"""What the database holds, and what the model has yet to learn."""

from app.workflows.models import Published
from app.workspace import Workspace
from graphdb import census
from graphdb.schema import APPLIED_TO, COMPANY, CONNECTED_TO, JOB, MEMBER, SKILL


def is_empty(workspace: Workspace) -> bool:
    """Starts no new server, since a first load is quickest into one that has never run."""
    if workspace.is_new:
        return True
    return not any(census.holds(workspace.graph, node) for node in (MEMBER, JOB))


def contents(workspace: Workspace) -> dict[str, int]:
    graph = workspace.graph
    return {
        "People": census.nodes(graph, MEMBER),
        "Jobs": census.nodes(graph, JOB),
        "Connections": census.links(graph, CONNECTED_TO),
        "Applications": census.links(graph, APPLIED_TO),
        "Skills": census.nodes(graph, SKILL),
        "Companies": census.nodes(graph, COMPANY),
    }


def unseen(workspace: Workspace, model: Published) -> tuple[int, int]:
    """How many people, and how many open jobs, came after the last training or refresh."""
    graph = workspace.graph
    return census.unseen(graph, MEMBER, model.version), census.unseen(graph, JOB, model.version)
