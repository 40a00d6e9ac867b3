"""Changes written over Bolt, a batch to a transaction, by one writer so that none can deadlock."""

from collections.abc import Iterator, Sequence

import pandas as pd

from graphdb import revision
from graphdb.bulk.records import FROM, Change, Shape, quoted
from graphdb.connection import Batch, Graph
from graphdb.lease import Lease
from graphdb.progress import step
from graphdb.schema import DECLINED, JOB, MEMBER, OWNED, STORED_LISTS, NodeType, index_statements

BATCH = 10_000

_LISTED = "listed:" + "|".join(relation.type for relation in STORED_LISTS)
_DELIST = {
    MEMBER: f"WHERE NOT x.discoverable MATCH (x)-[{_LISTED}]-(:{OWNED})",
    JOB: f"WHERE x.status = 'closed' MATCH (x)-[{_LISTED}]-(:{OWNED})",
    DECLINED: f"MATCH (n0)-[{_LISTED}]-(n1)",
}
"""The entries of stored lists that a record rules out. They go in the transaction that writes it."""


def create_indexes(graph: Graph) -> None:
    for statement in index_statements():
        graph.write(statement)


def is_atomic(changes: Sequence[Change]) -> bool:
    """Whether `write` needs only one transaction."""
    return sum(map(len, changes)) <= BATCH


def write(lease: Lease, changes: Sequence[Change]) -> None:
    """Apply changes that were worked out under this lease."""
    with step("Writing to Neo4j", sum(map(len, changes))) as advance:
        for batch in _batches(changes):
            statements = [(f"UNWIND $rows AS row {cypher}", {"rows": Batch(rows)}) for cypher, rows in batch]
            lease.write_all([*statements, (revision.BUMP, {})])
            advance(sum(len(rows) for _, rows in batch))


def _batches(changes: Sequence[Change]) -> Iterator[list[tuple[str, list]]]:
    """Statements with their rows. Every batch but the last has `BATCH` rows in all."""
    batch, room = [], BATCH
    for cypher, shape, rows in _statements(changes):
        while len(rows):
            part, rows = rows.iloc[:room], rows.iloc[room:]
            columns = (shape.type(name).sent(cells).to_pylist() for name, cells in part.items())
            batch.append((cypher, list(map(list, zip(*columns, strict=True)))))
            if not (room := room - len(part)):
                yield batch
                batch, room = [], BATCH
    if batch:
        yield batch


def _statements(changes: Sequence[Change]) -> Iterator[tuple[str, Shape, pd.DataFrame]]:
    """Nodes come before their relationships and go after them. Removals are last, so a halt loses nothing."""
    ordered = sorted(changes, key=lambda change: not isinstance(change.shape.of, NodeType))
    for change in ordered:
        shape = change.shape
        columns = list(dict.fromkeys([*shape.key, *change.added]))
        delist = f"WITH * {_DELIST[shape.of]} DELETE listed" if shape.of in _DELIST else ""
        values = [
            f"{quoted(name)}: {shape.type(name).from_sent(f'row[{i}]')}"
            for i, name in enumerate(columns)
            if name not in shape.ids
        ]
        # A transaction that keeps to few nodes has fewer records to rewrite.
        added = change.added.sort_values(FROM, kind="stable") if FROM in columns else change.added
        yield f"{_create(shape, values)} {delist}", shape, added[columns]
        yield f"{_match(shape)} SET x += {{{', '.join(values)}}} {delist}", shape, change.changed[columns]
    for change in reversed(ordered):
        yield f"{_match(change.shape)} DETACH DELETE x", change.shape, change.removed[change.shape.key]


def _create(shape: Shape, values: list[str]) -> str:
    """Cypher that binds `x` to a new record. A `row` starts with its shape's key."""
    if isinstance(shape.of, NodeType):
        values = [f"uid: {_uid(shape.of, 0)}", "id: row[0]", *values]
        return f"CREATE (x:{shape.of.labels} {{{', '.join(values)}}})"
    return f"{_ends(shape)} CREATE (n0)-[x:{shape.name} {{{', '.join(values)}}}]->(n1)"


def _match(shape: Shape) -> str:
    """Cypher that binds `x` to the record with a row's key."""
    if isinstance(shape.of, NodeType):
        return f"MATCH (x:{OWNED} {{uid: {_uid(shape.of, 0)}}})"
    same = " AND ".join(
        f"coalesce({shape.type(name).to_sent(f'x.{quoted(name)}')}, '') = coalesce(row[{i}], '')"
        for i, name in enumerate(shape.told_apart_by, start=2)
    )
    return f"{_ends(shape)} WITH row, n0, n1 MATCH (n0)-[x:{shape.name}]->(n1) WHERE {same or 'true'}"


def _ends(shape: Shape) -> str:
    return " ".join(
        f"MATCH (n{i}:{OWNED} {{uid: {_uid(node, i)}}})" for i, node in enumerate(shape.ids.values())
    )


def _uid(node: NodeType, position: int) -> str:
    return f"'{node.uid('')}' + row[{position}]"
