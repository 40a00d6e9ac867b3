"""The trained models. They live in the graph, so every machine that reaches it ranks with the same one."""

from typing import NamedTuple

from graphdb.connection import Graph, Row
from graphdb.lease import Lease
from graphdb.schema import MODEL, OWNED, WEIGHTS

KEPT = 3
"""How many models can be restored, counting the current one."""


class Files(NamedTuple):
    card: bytes
    weights: bytes


def models(graph: Graph) -> list[Row]:
    """Their properties, the one that was current last first. `usable` says whether the files are there."""
    rows = graph.read(
        f"""MATCH (model:{MODEL.labels})
        OPTIONAL MATCH (files:{OWNED} {{uid: $prefix + model.id}})
        RETURN model {{.*, usable: files IS NOT NULL}}
        ORDER BY model.current DESC, coalesce(model.scored_at, model.trained_at) DESC""",
        prefix=WEIGHTS.uid(""),
    )
    return [row["model"] for row in rows]


def files(graph: Graph, version: str) -> Files | None:
    rows = graph.read(
        f"MATCH (files:{OWNED} {{uid: $uid}}) RETURN files.card AS card, files.weights AS weights",
        uid=WEIGHTS.uid(version),
    )
    return Files(**rows[0]) if rows else None


def store_files(graph: Graph, version: str, files: Files) -> None:
    graph.write(
        f"""MERGE (files:{WEIGHTS.labels} {{uid: $uid}})
        SET files.id = $version, files.card = $card, files.weights = $weights""",
        uid=WEIGHTS.uid(version),
        version=version,
        **files._asdict(),
    )


def make_current(lease: Lease, version: str, properties: Row) -> None:
    """Record a model as the current one, and drop all files but those of the last few."""
    lease.write(
        f"""MERGE (new:{MODEL.labels} {{uid: $prefix + $version}})
        ON CREATE SET new.id = $version, new.trained_at = datetime()
        SET new += $properties, new.scored_at = datetime()
        WITH new MATCH (model:{MODEL.labels}) SET model.current = (model = new)
        WITH model ORDER BY model.current DESC, coalesce(model.scored_at, model.trained_at) DESC
        WITH collect(model.id)[..{KEPT}] AS kept
        MATCH (old:{MODEL.label}|{WEIGHTS.label}) WHERE old:{OWNED} AND NOT old.id IN kept
        DETACH DELETE old""",
        prefix=MODEL.uid(""),
        version=version,
        properties=properties,
    )
