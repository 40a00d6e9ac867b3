"""All that is held on one person, for when they ask."""

import json
from datetime import UTC, datetime
from pathlib import Path

from app.workflows import erasing, grouping
from app.workspace import Workspace
from etl import erased
from graphdb import drafts, list_log, mentions, personal
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.values import plain


def record(workspace: Workspace, member_id: str) -> Row:
    """As JSON's values. It names no other member, and says only where others' records mention this one."""
    if not (person := erased.identify(erasing.stored_members(workspace), member_id)):
        raise NearhireError(f"There is no member with the id '{member_id}'.")
    graph = workspace.graph
    held: Row = {
        "exported_at": datetime.now(UTC),
        "member": personal.properties(graph, person.id),
        "links": personal.links(graph, person.id),
        "shown_lists": list_log.about(graph, person.id),
        "mentioned_in": [f"{found.record}.{found.property}" for found in mentions.find(graph, person)],
    }
    if workspace.settings.fairness.demographics:
        held["demographics"] = grouping.configured(workspace).reindex([person.id]).iloc[0].dropna().to_dict()
    return plain(held)


def export_member(workspace: Workspace, member_id: str, out: Path) -> None:
    """Write a file that only its owner can read."""
    text = json.dumps(record(workspace, member_id), indent=2, ensure_ascii=False)
    with drafts.replacing(out, private=True) as draft:
        draft.write_text(text + "\n", "utf-8")
