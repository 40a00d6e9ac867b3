"""What training writes back: embeddings, the stored lists and the `Model` node."""

from collections.abc import Sequence
from typing import Any

from graphdb.connection import Graph, Row
from graphdb.schema import JOB, MODEL, OWNED, NodeType, Relation

_INDEX_WAIT_SECONDS = 24 * 3600


def prepare_vector_index(graph: Graph, node: NodeType, size: int) -> None:
    """Drop an index of another size, which would silently leave the new vectors out."""
    for index in graph.read(
        "SHOW VECTOR INDEXES YIELD name, options WHERE name = $name", name=node.vector_index
    ):
        if index["options"]["indexConfig"]["vector.dimensions"] != size:
            graph.write(f"DROP INDEX {node.vector_index}")


def write_embeddings(graph: Graph, node: NodeType, ids: Sequence[str], vectors: Any, version: str) -> None:
    graph.write(
        f"""UNWIND range(0, size($uids) - 1) AS i
        MATCH (n:{OWNED} {{uid: $uids[i]}})
        CALL db.create.setNodeVectorProperty(n, 'embedding', $vectors[i])
        SET n.embedding_version = $version""",
        uids=[node.uid(id) for id in ids],
        vectors=vectors,
        version=version,
    )


def create_vector_index(graph: Graph, node: NodeType, size: int) -> None:
    """Returns at once; the server fills the index meanwhile."""
    graph.write(
        f"""CREATE VECTOR INDEX {node.vector_index} IF NOT EXISTS FOR (n:{node.label}) ON n.embedding
        OPTIONS {{indexConfig: {{`vector.dimensions`: {size}, `vector.similarity_function`: 'cosine'}}}}"""
    )


def await_vector_indexes(graph: Graph) -> None:
    for index in graph.read("SHOW VECTOR INDEXES YIELD name WHERE name STARTS WITH 'nearhire_'"):
        graph.read("CALL db.awaitIndex($name, $seconds)", name=index["name"], seconds=_INDEX_WAIT_SECONDS)


def replace_lists(graph: Graph, relation: Relation, lists: Sequence[Sequence[Any]], version: str) -> None:
    """Replace some owners' lists, in one transaction.

    A list is `[owner id, how many were too far, [[target id, score, CSAGNN score], ...]]`. An entry is
    skipped if its job was closed, or its member opted out, while the model was training.
    """
    job, member = _roles(relation)
    graph.write(
        f"""UNWIND $lists AS list
        MATCH (owner:{OWNED} {{uid: $owner_prefix + list[0]}})
        CALL (owner) {{ MATCH (owner)-[old:{relation.type}]->(:{OWNED}) DELETE old }}
        UNWIND range(1, size(list[2])) AS rank
        WITH owner, rank, list[1] AS too_far, list[2][rank - 1] AS entry
        MATCH (target:{OWNED} {{uid: $target_prefix + entry[0]}})
        WHERE coalesce({job}.status, 'open') <> 'closed' AND coalesce({member}.discoverable, true)
        CREATE (owner)-[:{relation.type} {{
            rank: rank, score: entry[1], csagnn_score: entry[2], too_far: too_far,
            model_version: $version, scored_at: datetime.transaction()
        }}]->(target)""",
        lists=lists,
        owner_prefix=relation.source.uid(""),
        target_prefix=relation.target.uid(""),
        version=version,
    )


def list_owners(graph: Graph, relation: Relation) -> list[str]:
    rows = graph.read(
        f"""MATCH (owner:{relation.source.labels}) WHERE EXISTS {{ (owner)-[:{relation.type}]->() }}
        RETURN collect(owner.id) AS ids"""
    )
    return rows[0]["ids"]


def publish_model(graph: Graph, version: str, properties: Row) -> None:
    """Record a model, and make it the current one."""
    graph.write(
        f"""MERGE (new:{MODEL.labels} {{uid: $uid}})
        ON CREATE SET new.id = $version, new.trained_at = datetime()
        SET new += $properties
        WITH new MATCH (model:{MODEL.labels}) SET model.current = (model = new)""",
        uid=MODEL.uid(version),
        version=version,
        properties=properties,
    )


def current_model(graph: Graph) -> Row | None:
    rows = graph.read(f"MATCH (model:{MODEL.labels} {{current: true}}) RETURN properties(model) AS model")
    return rows[0]["model"] if rows else None


def stored_list(graph: Graph, relation: Relation, owner: str, version: str) -> list[Row]:
    job, member = _roles(relation)
    return graph.read(
        f"""MATCH (owner:{OWNED} {{uid: $uid}})-[entry:{relation.type}]->(target:{OWNED})
        WHERE entry.model_version = $version
        RETURN {job}.id AS job_id, {member}.id AS member_id, entry.rank AS rank, entry.score AS score,
               entry.csagnn_score AS csagnn_score, entry.too_far AS too_far
        ORDER BY rank""",
        uid=relation.source.uid(owner),
        version=version,
    )


def _roles(relation: Relation) -> tuple[str, str]:
    """Which of a list's variables is the job, and which the member."""
    return ("owner", "target") if relation.source == JOB else ("target", "owner")
