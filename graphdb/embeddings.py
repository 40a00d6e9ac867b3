"""The embeddings on the nodes, and their vector indexes."""

from collections.abc import Iterator, Sequence
from typing import Any

from graphdb import export
from graphdb.connection import Graph, Row
from graphdb.gates import Gate
from graphdb.lease import Lease
from graphdb.schema import OWNED, NodeType

_INDEX_WAIT_SECONDS = 24 * 3600


def stored(graph: Graph, node: NodeType, version: str) -> Iterator[Row]:
    """Pages of all nodes' `keys` and `ids`, and the `vectors` of the keys that this model has `embedded`."""
    for keys in export.pages(graph, node):
        yield from graph.read(
            """MATCH (n) WHERE id(n) IN $keys
            WITH n, CASE n.embedding_version WHEN $version THEN n.embedding END AS vector
            RETURN collect(id(n)) AS keys, collect(coalesce(n.id, '')) AS ids, collect(vector) AS vectors,
                collect(CASE WHEN vector IS NOT NULL THEN id(n) END) AS embedded""",
            keys=keys,
            version=version,
        )


def write(lease: Lease, node: NodeType, ids: Sequence[str], vectors: Any, version: str) -> None:
    lease.write(
        f"""UNWIND range(0, size($ids) - 1) AS i
        MATCH (n:{OWNED} {{uid: $prefix + $ids[i]}})
        CALL db.create.setNodeVectorProperty(n, 'embedding', $vectors[i])
        SET n.embedding_version = $version""",
        Gate.EMBEDDINGS,
        ids=ids,
        prefix=node.uid(""),
        vectors=vectors,
        version=version,
    )


def drop_index_unless(graph: Graph, node: NodeType, size: int) -> None:
    """An index of another size would silently leave the new vectors out."""
    for index in graph.read(
        "SHOW VECTOR INDEXES YIELD name, options WHERE name = $name", name=node.vector_index
    ):
        if index["options"]["indexConfig"]["vector.dimensions"] != size:
            graph.write(f"DROP INDEX {node.vector_index}")


def create_index(graph: Graph, node: NodeType, size: int) -> None:
    """Returns at once; the server fills the index meanwhile."""
    graph.write(
        f"""CREATE VECTOR INDEX {node.vector_index} IF NOT EXISTS FOR (n:{node.label}) ON n.embedding
        OPTIONS {{indexConfig: {{`vector.dimensions`: {size}, `vector.similarity_function`: 'cosine'}}}}"""
    )


def await_indexes(graph: Graph) -> None:
    for index in graph.read("SHOW VECTOR INDEXES YIELD name WHERE name STARTS WITH 'nearhire_'"):
        graph.read("CALL db.awaitIndex($name, $seconds)", name=index["name"], seconds=_INDEX_WAIT_SECONDS)
