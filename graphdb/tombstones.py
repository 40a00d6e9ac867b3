"""What stays of an erased person: salted hashes of their ids and addresses, by which a load knows them."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from graphdb.connection import Graph
from graphdb.schema import OWNED, TOMBSTONE


@dataclass(frozen=True)
class Tombstone:
    id: str
    """Random."""
    erased_on: str
    salt: str
    marks: list[str]
    """Empty once it is lifted. The record stays, so that an older copy cannot put it back."""


def mark(salt: str, key: str) -> str:
    return hashlib.blake2b(key.encode(errors="replace"), key=salt.encode(), digest_size=16).hexdigest()


def made(keys: Iterable[str], others: Iterable[Tombstone]) -> Tombstone:
    """It shares the others' salt, so that a load hashes each id once, however many people were erased."""
    salt = min((other.salt for other in others), default=secrets.token_hex(16))
    marks = sorted({mark(salt, key) for key in keys})
    return Tombstone(secrets.token_hex(8), datetime.now(UTC).date().isoformat(), salt, marks)


def merged(*copies: Iterable[Tombstone]) -> list[Tombstone]:
    """Each once, and lifted if it is in any copy."""
    lifted_last = sorted((stone for copy in copies for stone in copy), key=lambda stone: not stone.marks)
    return sorted({stone.id: stone for stone in lifted_last}.values(), key=lambda stone: stone.id)


def read(graph: Graph) -> list[Tombstone]:
    rows = graph.read(f"MATCH (n:{TOMBSTONE.labels}) RETURN n {{.id, .erased_on, .salt, .marks}} AS stone")
    return [Tombstone(**row["stone"]) for row in rows]


def store(graph: Graph, stones: Iterable[Tombstone]) -> None:
    graph.write(
        f"""UNWIND $stones AS stone
        MERGE (n:{OWNED} {{uid: $prefix + stone.id}}) SET n:{TOMBSTONE.label}, n += stone""",
        stones=list(map(asdict, stones)),
        prefix=TOMBSTONE.uid(""),
    )
