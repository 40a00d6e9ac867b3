"""Running Cypher that someone typed. It may read the graph and do nothing else, for a limited time.

The driver's read mode stops writes only, so the query's plan is checked first. Unlike the query's text,
the plan has no comments, escapes or odd spacing to hide a clause in.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import neo4j
from neo4j.exceptions import ClientError

from graphdb.connection import Graph, Row
from graphdb.errors import NearhireError
from graphdb.gates import Gate, reading

PROCEDURES = (
    "db.index.fulltext.queryNodes",
    "db.index.vector.queryNodes",
    "db.labels",
    "db.propertyKeys",
    "db.relationshipTypes",
    "db.schema.nodeTypeProperties",
    "db.schema.relTypeProperties",
    "db.schema.visualization",
)
_BUILT_IN = re.compile(r"(date|datetime|duration|localdatetime|localtime|point|time|vector)\.", re.IGNORECASE)
"""The namespaces of Cypher's own functions. A plugin's function can run a query or open a URL."""
_CALLED = re.compile(r"(?<=ResolvedCall\()[\w.]+|\b\w+(?:\.\w+)+(?=\()")
_SERVER_OPERATORS = ("ShowSettings", "ShowTransactions", "TerminateTransactions")


class Answer(NamedTuple):
    rows: list[Row]
    cut: bool
    """Whether there were more rows than the cap."""


def run(
    graph: Graph, cypher: str, parameters: Row, *, max_rows: int, seconds: float, gate: Gate | None = None
) -> Answer:
    with reading(graph, gate, seconds) as transaction:
        try:
            explained = transaction.run(f"EXPLAIN {cypher}", parameters).consume()
            if fault := next(_faults(explained), None):
                raise NearhireError(f"Refused: {fault}. A query may only read the graph.")
            records = transaction.run(cypher, parameters).fetch(max_rows + 1)
        except ClientError as error:
            if "TransactionTimedOut" not in str(error.code):
                raise
            raise NearhireError(
                f"The query ran over {seconds:g} s. Narrow it, or run it with `nearhire query --timeout`."
            ) from error
    return Answer([dict(record.items()) for record in records[:max_rows]], len(records) > max_rows)


def _faults(explained: neo4j.ResultSummary) -> Iterator[str]:
    for operator, details in _steps(explained.plan or {}):
        # A subquery inside an expression is no step of the plan: it shows only in the details of one.
        if operator == "LoadCSV" or "LOAD CSV" in details:
            yield "LOAD CSV opens files and URLs"
        if operator in _SERVER_OPERATORS:
            yield "this command is about the server"
        called = [details.partition("(")[0]] if operator == "ProcedureCall" else _CALLED.findall(details)
        for name in called:
            if name not in PROCEDURES and not _BUILT_IN.match(name):
                yield f"{name} is not among the allowed procedures ({', '.join(PROCEDURES)})"
    if explained.query_type != "r" or not explained.plan:
        yield "this one writes, or administers the server"


def _steps(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    details = plan.get("args", {}).get("Details", "")
    yield plan.get("operatorType", "").partition("@")[0], details.replace("`", "")
    for child in plan.get("children", ()):
        yield from _steps(child)
