"""One bookkeeping node: the graph's format version, and a token that changes whenever its data does."""

import uuid

from graphdb.connection import Graph, Row
from graphdb.errors import NearhireError
from graphdb.schema import OWNED, REVISION

FORMAT = 2
"""The layout of the graph that this release reads and writes."""

_NODE = f"(revision:{OWNED} {{uid: '{REVISION.uid('graph')}'}})"
BUMP = f"""
    MERGE {_NODE} ON CREATE SET revision:{REVISION.label}, revision.id = 'graph', revision.format = {FORMAT}
    SET revision.token = randomUUID()
"""
"""Starts a statement that changes the token. It locks the node, as `revision`, until the transaction ends."""


def current(graph: Graph) -> str:
    """The token, empty before the first load. What was cached under another token is stale."""
    return _state(graph).get("token", "")


def first() -> Row:
    """The node's properties in a graph that is imported."""
    return {"id": "graph", "format": FORMAT, "token": str(uuid.uuid4())}


def stored_format(graph: Graph) -> int:
    return _state(graph).get("format", FORMAT)


def set_format(graph: Graph, format: int) -> None:
    graph.write(f"MATCH {_NODE} SET revision.format = $format", format=format)


def _state(graph: Graph) -> Row:
    rows = graph.read(f"MATCH {_NODE} RETURN properties(revision) AS state")
    state = rows[0]["state"] if rows else {}
    if state.get("format", FORMAT) > FORMAT:
        raise NearhireError(
            f"This graph was written by a newer nearhire (format {state['format']}; "
            f"this release knows format {FORMAT}). Upgrade nearhire to use it."
        )
    return state
