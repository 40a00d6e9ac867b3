"""Jobs, people, skills, companies and schools by name."""

from app.workspace import Workspace
from graphdb import search as finding
from graphdb.schema import NodeType
from graphdb.search import Found


def search(workspace: Workspace, node: NodeType, text: str, limit: int = 8) -> list[Found]:
    """The closest names first. An empty text finds the newest jobs, or any others."""
    return finding.search(workspace.graph, node, text, limit)


def named(workspace: Workspace, node: NodeType, id: str) -> Found | None:
    return finding.named(workspace.graph, node, id)
