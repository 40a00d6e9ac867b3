"""A `Load` node for each load that has written some of its transactions, but not yet all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime

from graphdb.connection import Graph, Row
from graphdb.lease import Lease, holder
from graphdb.schema import LOAD


@dataclass(frozen=True)
class Load:
    source: str
    tables: list[str]
    sync: bool
    digest: str
    """Of the tables' contents."""
    place: str
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    running: bool = False

    @property
    def id(self) -> str:
        return f"{self.source} {self.digest}{' sync' * self.sync}"

    @property
    def properties(self) -> Row:
        return {"id": self.id} | {name: getattr(self, name) for name in _STORED}

    def completes(self, other: "Load", synced: Collection[str]) -> bool:
        """Whether it leaves none of `other` undone: it is the same load, or has `synced` all its tables."""
        same = self.digest == other.digest and self.sync >= other.sync
        return self.source == other.source and (same or set(other.tables) <= set(synced))

    def __str__(self) -> str:
        load = (
            f"The {'sync' if self.sync else 'load'} of {', '.join(self.tables)} from the source "
            f"'{self.source}', begun at {self.started_at:%Y-%m-%d %H:%M} UTC,"
        )
        if self.running:
            return f"{load} is still running at {self.place}, so the graph holds only part of it."
        return (
            f"{load} is unfinished, so the graph may hold only part of it. Run it again with the same "
            "files or, if they are gone, keep that part with `nearhire db accept`."
        )


_STORED = [part.name for part in fields(Load) if part.name != "running"]


def unfinished(graph: Graph) -> list[Load]:
    """The oldest first. One counts as running while the lease that it began under lasts."""
    rows = graph.read(f"MATCH (n:{LOAD.labels}) RETURN properties(n) AS load ORDER BY n.started_at")
    run = holder(graph) if rows else None
    return [_load(row["load"], run) for row in rows]


def begin(lease: Lease, load: Load) -> None:
    lease.write(
        f"MERGE (n:{LOAD.labels} {{uid: $uid}}) SET n += $load",
        uid=LOAD.uid(load.id),
        load=load.properties | {"run": lease.run},
    )


def forget(lease: Lease, loads: Sequence[Load]) -> None:
    if loads:
        lease.write(f"MATCH (n:{LOAD.labels}) WHERE n.id IN $ids DETACH DELETE n", ids=[x.id for x in loads])


def _load(node: Row, run: str | None) -> Load:
    node["started_at"] = node["started_at"].to_native()
    return Load(**{name: node[name] for name in _STORED}, running=bool(run) and node.get("run") == run)
