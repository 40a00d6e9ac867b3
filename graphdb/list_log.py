"""The log of which model showed which list. No model reads it, so the revision stays."""

import hashlib
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

import neo4j

from graphdb.connection import Graph, Row
from graphdb.schema import MEMBER, OWNED, SHOWN_LIST

_BATCH = 10_000
_PATIENCE_SECONDS = 20

_NAMING = f"""MATCH (list:{SHOWN_LIST.labels})
    WHERE CASE list.side WHEN '{MEMBER.label}' THEN list.owner = $id ELSE $id IN list.entries END"""
FORGET = f"""{_NAMING}
    SET list.entries = [entry IN list.entries | CASE entry WHEN $id THEN '' ELSE entry END],
        list.uid = '{SHOWN_LIST.uid("")}' + randomUUID()
    WITH list WHERE list.side = '{MEMBER.label}' DELETE list
"""
"""Deletes the lists of the member `$id`, and blanks their place in others. A `uid` is a hash of the ids."""


class Showing(NamedTuple):
    """What the lists that were shown together have in common."""

    day: date
    via: str
    model: str
    model_version: str | None
    side: str
    """The label of the lists' owners."""
    reranked: bool


List = tuple[str, tuple[str, ...]]
"""The owner's id, and the entries' ids in order."""


def write(graph: Graph, showing: Showing, lists: Iterable[List]) -> None:
    """Each list is kept once a day. Somebody who was erased since it was ranked does not get in."""
    rows = [
        (hashlib.blake2b(repr((showing, one)).encode(), digest_size=16).hexdigest(), *one) for one in lists
    ]
    _attempt(
        graph,
        f"""UNWIND $rows AS row
        WITH row, $showing.side = '{MEMBER.label}' AS of_jobs WHERE NOT of_jobs OR {_is_member("row[1]")}
        WITH row, [id IN row[2] | CASE WHEN of_jobs OR {_is_member("id")} THEN id ELSE '' END] AS entries
        MERGE (list:{OWNED} {{uid: $prefix + row[0]}})
        ON CREATE SET list:{SHOWN_LIST.label}, list += $showing, list.shown_at = datetime(),
            list.owner = row[1], list.entries = entries""",
        rows=rows,
        prefix=SHOWN_LIST.uid(""),
        showing={name: value for name, value in showing._asdict().items() if name != "day"},
    )


def expire(graph: Graph, days: int) -> None:
    """Delete what was shown over `days` ago."""
    cypher = f"""MATCH (list:{SHOWN_LIST.labels}) WHERE list.shown_at < datetime() - duration({{days: $days}})
        WITH list LIMIT {_BATCH} DETACH DELETE list"""
    while _attempt(graph, cypher, days=days).nodes_deleted == _BATCH:
        pass


def about(graph: Graph, member_id: str) -> list[Row]:
    """The lists of jobs that were shown for a member, and their place in lists of people."""
    rows = graph.read(
        f"""{_NAMING}
        RETURN list {{.shown_at, .via, .model, .model_version, .reranked}} AS how,
               list.side AS side, list.owner AS owner, list.entries AS entries
        ORDER BY how.shown_at""",
        id=member_id,
    )
    return [
        row["how"]
        | (
            {"job_ids": row["entries"]}
            if row["side"] == MEMBER.label
            else {"job_id": row["owner"], "rank": row["entries"].index(member_id) + 1}
        )
        for row in rows
    ]


def _is_member(id: str) -> str:
    return f"EXISTS {{ (:{OWNED} {{uid: '{MEMBER.uid('')}' + {id}}}) }}"


def _attempt(graph: Graph, cypher: str, /, **parameters: Any) -> neo4j.SummaryCounters:
    """Once only. `Graph.write` would keep a list waiting while it retried."""
    with graph.session() as session:
        return session.run(neo4j.Query(cypher, timeout=_PATIENCE_SECONDS), parameters).consume().counters
