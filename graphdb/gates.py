"""Reading stored lists and embeddings whole.

Neo4j's reads take no locks, so one that runs while a transaction commits can see half of it: part of the old
list and part of the new. A writer therefore locks a gate node for its commit, and a reader for its read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any

import neo4j

from graphdb.connection import Graph, Row
from graphdb.schema import LEASE, OWNED, REVISION


class Gate(Enum):
    """Two, because a commit of embeddings takes seconds, and lists should not wait for it."""

    LISTS = REVISION.uid("graph")
    EMBEDDINGS = LEASE.uid("writer")

    @property
    def closing(self) -> str:
        return f"MATCH (gate:{OWNED} {{uid: '{self.value}'}}) SET gate.locked = true REMOVE gate.locked"

    def read(self, graph: Graph, cypher: str, /, **parameters: Any) -> list[Row]:
        with reading(graph, self) as transaction:
            return [dict(record.items()) for record in transaction.run(cypher, parameters)]


@contextmanager
def reading(graph: Graph, gate: Gate | None, seconds: float | None = None) -> Iterator[neo4j.Transaction]:
    """A transaction that is never committed. Without a gate, the server itself refuses writes in it."""
    with graph.session(default_access_mode=neo4j.WRITE_ACCESS if gate else neo4j.READ_ACCESS) as session:
        transaction = session.begin_transaction(timeout=seconds)  # closing the session rolls it back
        if gate:
            transaction.run(gate.closing).consume()
        yield transaction
