"""Questions to the graph, in Cypher or by a query's name."""

from app.workspace import Workspace
from graphdb import readonly
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.queries import NAMED


def named_queries() -> list[Row]:
    return [
        {"name": query.name, "parameters": query.parameters, "description": query.description}
        for query in NAMED.values()
    ]


def ask(
    workspace: Workspace, query: str, parameters: Row, *, max_rows: int, seconds: float
) -> readonly.Answer:
    """Run the query that `query` names, or else `query` itself as read-only Cypher."""
    if named := NAMED.get(query):
        query, parameters = named.cypher, named.bind(parameters)
    elif query.replace("-", "_").isidentifier() or not query.strip():
        raise NearhireError(f"No query is named '{query}'. Give Cypher, or one of: {', '.join(NAMED)}.")
    return readonly.run(workspace.graph, query, parameters, max_rows=max_rows, seconds=seconds)
