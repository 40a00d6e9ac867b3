"""Questions to the graph, in Cypher or by a query's name."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from app.workspace import Workspace
from graphdb import readonly
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.queries import NAMED

_ID_NAME = re.compile(r"job|member|(.*_)?id")
_JSON = re.compile(r'-?\d{1,18}(\.\d+)?|true|false|null|["\[{].*', re.DOTALL)


def named_queries() -> list[Row]:
    return [
        {"name": query.name, "parameters": query.parameters, "description": query.description}
        for query in NAMED.values()
    ]


def typed_parameters(texts: Mapping[str, str]) -> Row:
    """Ids are text even where they look like numbers, so `job=7` is '7' while `top=7` is 7."""
    parameters: Row = dict(texts)
    for name, text in texts.items():
        if _JSON.fullmatch(text) and not _ID_NAME.fullmatch(name):
            with suppress(ValueError):
                parameters[name] = json.loads(text)
    return parameters


def ask(
    workspace: Workspace, query: str, parameters: Row, *, max_rows: int, seconds: float
) -> readonly.Answer:
    """Run the query that `query` names, or else `query` itself as read-only Cypher."""
    if named := NAMED.get(query):
        query, parameters = named.cypher, named.bind(parameters)
    elif query.replace("-", "_").isidentifier() or not query.strip():
        raise NearhireError(f"No query is named '{query}'. Give Cypher, or one of: {', '.join(NAMED)}.")
    gate = named.gate if named else None
    return readonly.run(workspace.graph, query, parameters, max_rows=max_rows, seconds=seconds, gate=gate)
