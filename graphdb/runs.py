"""A `Run` node for each training, refresh and restore: when, where, and what came of it."""

from graphdb.connection import Graph, Row
from graphdb.lease import Lease
from graphdb.schema import OWNED, RUN

KEPT = 1000
RUNNING, INTERRUPTED, FAILED = "running", "interrupted", "failed"


def last_finished(graph: Graph) -> bool:
    """False if the latest run that ended, or was killed, may have published only a part."""
    rows = graph.read(
        f"""MATCH (run:{RUN.labels}) WHERE run.outcome <> '{RUNNING}'
        RETURN run.outcome AS outcome ORDER BY run.started_at DESC LIMIT 1"""
    )
    return not any(row["outcome"] in (INTERRUPTED, FAILED) for row in rows)


def begin(lease: Lease, command: str, host: str) -> None:
    """Under the lease nothing else runs, so a record that says otherwise is of a run that was killed."""
    lease.write(
        f"""CALL () {{ MATCH (run:{RUN.labels} {{outcome: '{RUNNING}'}}) SET run.outcome = '{INTERRUPTED}' }}
        CALL () {{
            MATCH (run:{RUN.labels}) WITH run ORDER BY run.started_at DESC SKIP $older DETACH DELETE run
        }}
        CREATE (:{RUN.labels} {{
            uid: $uid, id: $id, command: $command, host: $host, started_at: datetime(), outcome: '{RUNNING}'
        }})""",
        uid=RUN.uid(lease.run),
        id=lease.run,
        command=command,
        host=host,
        older=KEPT - 1,
    )


def end(lease: Lease, summary: Row) -> None:
    lease.write(
        f"MATCH (run:{OWNED} {{uid: $uid}}) SET run += $summary, run.ended_at = datetime()",
        uid=RUN.uid(lease.run),
        summary=summary,
    )
