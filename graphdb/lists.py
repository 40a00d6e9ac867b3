"""The stored lists: each open job's best candidates, and each member's best jobs."""

from collections.abc import Iterator, Sequence
from typing import Any

from graphdb import export
from graphdb.connection import Graph, Row
from graphdb.gates import Gate
from graphdb.lease import Lease
from graphdb.schema import JOB, OWNED, Relation


def one(graph: Graph, relation: Relation, owner: str, version: str) -> list[Row]:
    """Empty unless this model made it."""
    job, member = _roles(relation)
    return Gate.LISTS.read(
        graph,
        f"""MATCH (owner:{OWNED} {{uid: $uid}})-[entry:{relation.type}]->(target:{OWNED})
        WHERE entry.model_version = $version
        RETURN {job}.id AS job_id, {member}.id AS member_id, entry.rank AS rank, entry.score AS score,
               entry.csagnn_score AS csagnn_score, entry.too_far AS too_far
        ORDER BY rank""",
        uid=relation.source.uid(owner),
        version=version,
    )


def every(graph: Graph, relation: Relation, version: str) -> Iterator[Row]:
    """Pages of equally long lists, an item per entry. `score` is NaN unless this model made it."""
    for keys in export.pages(graph, relation.source):
        yield from graph.read(
            f"""MATCH (owner) WHERE id(owner) IN $keys
            WITH owner, owner.id AS id MATCH (owner)-[entry:{relation.type}]->(target:{OWNED})
            RETURN collect(id) AS owner, collect(target.id) AS target,
                   collect(CASE entry.model_version WHEN $version THEN coalesce(entry.score, NaN) ELSE NaN END)
                     AS score,
                   collect(coalesce(entry.too_far, -1)) AS too_far""",
            keys=keys,
            version=version,
        )


def replace(lease: Lease, relation: Relation, lists: Sequence[Sequence[Any]], version: str) -> None:
    """Replace some owners' lists, in one transaction.

    A list is `[owner id, how many were too far, [[target id, score, CSAGNN score], ...]]`. An entry is
    skipped if its job was closed, or its member opted out, while the model was training.
    """
    job, member = _roles(relation)
    lease.write(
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
        Gate.LISTS,
        lists=lists,
        owner_prefix=relation.source.uid(""),
        target_prefix=relation.target.uid(""),
        version=version,
    )


def _roles(relation: Relation) -> tuple[str, str]:
    """Which of a list's variables is the job, and which the member."""
    return ("owner", "target") if relation.source == JOB else ("target", "owner")
