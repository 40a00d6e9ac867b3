"""What the graph holds, and how much of it the current model has not seen."""

from graphdb.connection import Graph
from graphdb.listing import LISTED
from graphdb.schema import NodeType, Relation


def holds(graph: Graph, node: NodeType) -> bool:
    return bool(graph.read(f"MATCH (n:{node.labels}) RETURN 1 LIMIT 1"))


def nodes(graph: Graph, node: NodeType) -> int:
    return graph.read(f"MATCH (n:{node.labels}) RETURN count(n) AS count")[0]["count"]


def links(graph: Graph, relation: Relation) -> int:
    """With one label in the pattern, Neo4j answers from its counters."""
    return graph.read(f"MATCH (:Nearhire)-[r:{relation.type}]->() RETURN count(r) AS count")[0]["count"]


def unseen(graph: Graph, node: NodeType, version: str) -> int:
    """How many that could be listed have no embedding of this version."""
    return graph.read(
        f"""MATCH (n:{node.labels})
        WHERE coalesce(n.embedding_version, '') <> $version AND {LISTED}
        RETURN count(n) AS count""",
        version=version,
    )[0]["count"]
