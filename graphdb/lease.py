"""The right to load or publish, held in the graph so that runs on different machines take turns.

The holder renews it in the background. If it is killed, the lease runs out; if it only stalls, it finds the
lease gone at its next write, which is then refused.
"""

import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import neo4j

from graphdb.connection import Graph, Row
from graphdb.errors import BusyError, NearhireError
from graphdb.gates import Gate
from graphdb.progress import step
from graphdb.schema import LEASE, OWNED, UNIQUE_UID

SECONDS = 120
_POLL_SECONDS = 1

_NODE = f"(lease:{OWNED} {{uid: '{LEASE.uid('writer')}'}})"
_EXTEND = "lease.expires_at = datetime.realtime() + duration({seconds: $seconds})"
_LOCKED = "SET lease.locked = true REMOVE lease.locked WITH lease"
"""What is read after this cannot change before the transaction ends."""


@dataclass(frozen=True)
class Lease:
    graph: Graph
    run: str

    def write(self, cypher: str, gate: Gate | None = None, /, **parameters: Any) -> None:
        """One transaction, which commits only under the lease, and while no reader is inside `gate`."""
        self.write_all([(cypher, parameters)], gate)

    def write_all(self, statements: Sequence[tuple[str, Row]], gate: Gate | None = None) -> None:
        def work(transaction: neo4j.ManagedTransaction) -> None:
            for cypher, parameters in statements:
                transaction.run(cypher, parameters).consume()
            renew = f"MATCH {_NODE} {_LOCKED} WHERE lease.run = $run SET {_EXTEND} RETURN true"
            if not transaction.run(renew, run=self.run, seconds=SECONDS).single():
                raise NearhireError("Another run took over while this one was stalled. Run this one again.")
            if gate:
                transaction.run(gate.closing).consume()

        self.graph.transact(work)


@contextmanager
def held(graph: Graph, place: str, wait: float | None = None) -> Iterator[Lease]:
    """Wait for the lease, by default for ever. The caller makes sure that nothing else at `place` has it."""
    lease, ended = Lease(graph, secrets.token_hex(8)), threading.Event()
    graph.write(UNIQUE_UID)
    if (other := _take(lease, place)) != place:
        deadline = None if wait is None else time.monotonic() + wait
        with step(f"Waiting for the run at {other} to finish"):
            while _take(lease, place) != place:
                if deadline is not None and time.monotonic() >= deadline:
                    raise BusyError(f"Another run, at {other}, is working on this graph.")
                time.sleep(_POLL_SECONDS)
    threading.Thread(target=_keep, args=(lease, ended), daemon=True).start()
    try:
        yield lease
    finally:
        ended.set()
        with suppress(NearhireError):  # it runs out by itself
            if graph.answers():
                graph.write(f"MATCH {_NODE} {_LOCKED} WHERE lease.run = $run DELETE lease", run=lease.run)


def holder(graph: Graph) -> str | None:
    """The run that has the lease, or had it until it was killed a moment ago."""
    rows = graph.read(f"MATCH {_NODE} WHERE lease.expires_at > datetime.realtime() RETURN lease.run AS run")
    return rows[0]["run"] if rows else None


def _take(lease: Lease, place: str) -> str:
    """Returns the place that has the lease now."""
    rows = lease.graph.write(
        f"""MERGE {_NODE} ON CREATE SET lease:{LEASE.label}, lease.place = $place {_LOCKED}
        CALL (lease) {{
            WITH lease WHERE lease.place = $place OR lease.expires_at < datetime.realtime()
            SET lease.place = $place, lease.run = $run, {_EXTEND}
        }}
        RETURN lease.place AS place""",
        place=place,
        run=lease.run,
        seconds=SECONDS,
    )
    return rows[0]["place"]


def _keep(lease: Lease, ended: threading.Event) -> None:
    while not ended.wait(SECONDS / 6):
        with suppress(NearhireError):  # the run itself meets the same fault, at its next write
            lease.write("RETURN true")
