"""Erasing a person.

The tombstone is written first, and the rest follows from the tombstones alone. So the same steps finish an
erasure that was killed, repeat it on a restored backup, and clear the home folder of another machine.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import pandas as pd

from app.workflows import loading, traces
from app.workspace import Workspace
from etl import erased, people
from etl.tables import MEMBERS
from graphdb import drafts, mentions, personal, tombstones
from graphdb.bulk.reading import Stored
from graphdb.errors import NearhireError
from graphdb.progress import step
from graphdb.tombstones import Tombstone


@dataclass
class Erasure:
    members: int = 0
    """How many were still in the graph."""
    redacted: int = 0
    """How many other records' texts named them."""
    notes: list[str] = field(default_factory=list)
    """What is left for the user to do."""


def erase(workspace: Workspace, member_id: str) -> Erasure:
    with workspace.publishing():
        graph, members = workspace.graph, stored_members(workspace)
        stones = tombstones.read(graph)
        person = erased.identify(members, member_id)
        if not _holding(stones, erased.keys([person.id if person else member_id])):
            if not person:
                raise NearhireError(f"There is no member with the id '{member_id}'. Nothing was erased.")
            keys = erased.keys([person.id, *person.other_ids], person.addresses)
            tombstones.store(graph, [tombstones.made(keys, stones)])
        erasure = _carry_out(workspace)
    if person:
        erasure.notes += _lookalikes(members, person.id)
    return erasure


def again(workspace: Workspace, wait: float | None = None) -> Erasure:
    """Repeat every erasure that this home or the graph has seen, as after a restore or a rebuild."""
    known = _recorded(workspace)
    if not (known or _in_graph(workspace)):
        return Erasure()
    with workspace.publishing(wait):
        tombstones.store(workspace.graph, tombstones.merged(known, tombstones.read(workspace.graph)))
        return _carry_out(workspace)


def catch_up(workspace: Workspace, wait: float | None = None) -> None:
    """Finish the erasures that were killed, made from another home, or undone by a restore, if any."""
    if (found := _in_graph(workspace)) is not None and found != _recorded(workspace):
        again(workspace, wait)


def lift(workspace: Workspace, known_as: str) -> None:
    """Let loads bring back the person who had this id, email address or profile URL."""
    addresses = filter(None, (key(known_as) for key in people.KEYS.values()))
    with workspace.publishing():
        stones = tombstones.merged(_recorded(workspace), tombstones.read(workspace.graph))
        if not (theirs := _holding(stones, erased.keys([known_as], addresses))):
            raise NearhireError(f"Nobody who was erased had the id, email address or URL '{known_as}'.")
        lifted = [replace(stone, marks=[]) for stone in theirs]
        tombstones.store(workspace.graph, lifted)
        _record(workspace, lifted)


def stored_members(workspace: Workspace) -> pd.DataFrame:
    """What tells the members apart."""
    return Stored(workspace.graph).read(MEMBERS.shape, people.COLUMNS)


def _carry_out(workspace: Workspace) -> Erasure:
    """What needs the name comes before the node goes, and this home's record of the tombstones comes last."""
    graph, erasure, members = workspace.graph, Erasure(), stored_members(workspace)
    with workspace.publishing() as lease, step("Erasing"):
        for id in members["id"][erased.Erased(Stored(graph), members).among(members["id"])]:
            if person := erased.identify(members, id):
                erasure.redacted += mentions.redact(graph, person)
                traces.redact_logs(workspace, person)
                personal.delete(lease, id)
                erasure.members += 1
        loading.derive_metapaths(workspace)
        erasure.notes += traces.clear(workspace)
    _record(workspace, tombstones.read(graph))
    return erasure


def _holding(stones: list[Tombstone], keys: list[str]) -> list[Tombstone]:
    return [stone for stone in stones if any(tombstones.mark(stone.salt, key) in stone.marks for key in keys)]


def _lookalikes(members: pd.DataFrame, id: str) -> list[str]:
    """A second record of the same person would survive unnoticed."""
    keyed = members.set_index("id")
    comparisons = {"name": str.casefold, **people.KEYS}
    keys = pd.DataFrame({name: keyed[name].map(key, "ignore") for name, key in comparisons.items()})
    same = keys.index[keys.eq(keys.loc[id].astype("str").fillna("")).any(axis=1)].drop(id, errors="ignore")
    ids = ", ".join(same[:10]) + (", ..." if len(same) > 10 else "")
    return [f"These members have the same name, email address or URL, and were kept: {ids}."] if ids else []


def _in_graph(workspace: Workspace) -> list[Tombstone] | None:
    """None where there is no database yet."""
    if workspace.is_new:
        return None
    return tombstones.merged(tombstones.read(workspace.graph))


def _file(workspace: Workspace) -> Path:
    """A copy outside the graph, which a restore does not take back."""
    return workspace.home / "tombstones.json"


def _recorded(workspace: Workspace) -> list[Tombstone]:
    file = _file(workspace)
    try:
        return [Tombstone(**stone) for stone in json.loads(file.read_bytes())] if file.exists() else []
    except (ValueError, TypeError) as error:
        raise NearhireError(
            f"{file} is damaged. Delete it, and it is written again from the graph."
        ) from error


def _record(workspace: Workspace, stones: list[Tombstone]) -> None:
    with drafts.replacing(_file(workspace)) as draft:
        draft.write_text(json.dumps(list(map(asdict, tombstones.merged(_recorded(workspace), stones)))))
