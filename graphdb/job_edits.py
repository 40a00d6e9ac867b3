"""The latest changes to the graph, for as long as each touched one job and nothing else.

The `Revision` node keeps the token before each and after the last. Any other write thus ends the record.
"""

from graphdb.connection import Graph
from graphdb.schema import OWNED, REVISION

_KEPT = 200
_REVISION = f"MATCH (revision:{OWNED} {{uid: '{REVISION.uid('graph')}'}})"


def record(graph: Graph, token_before: str, job_id: str) -> None:
    """Hold the lease from before the token is read, so that no other change lies between."""
    graph.write(
        f"""{_REVISION} WHERE revision.token <> $before
        WITH revision, coalesce(revision.edits_until = $before, false) AS follows
        SET revision.edits_from = CASE WHEN follows THEN revision.edits_from[-$kept..] ELSE [] END + $before,
            revision.edited_jobs = CASE WHEN follows THEN revision.edited_jobs[-$kept..] ELSE [] END + $job,
            revision.edits_until = revision.token""",
        before=token_before,
        job=job_id,
        kept=_KEPT,
    )


def since(graph: Graph, token: str) -> set[str] | None:
    """The ids of the jobs that were edited since `token`, if that is all that has changed. Otherwise None."""
    rows = graph.read(
        f"""{_REVISION} WHERE revision.edits_until = revision.token AND $token IN revision.edits_from
        RETURN revision.edits_from AS tokens, revision.edited_jobs AS jobs""",
        token=token,
    )
    return set(rows[0]["jobs"][rows[0]["tokens"].index(token) :]) if rows else None
