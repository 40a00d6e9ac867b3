"""From the text of a job description to a posting that can be matched."""

from collections.abc import Sequence
from pathlib import Path

from app.workflows.requests import Posting
from app.workspace import Workspace
from graphdb.errors import NearhireError


def from_text(workspace: Workspace, text: str, locations: Sequence[str] = ()) -> Posting:
    """The first line is the title."""
    title, _, description = text.strip().partition("\n")
    if not title:
        raise NearhireError("The job description is empty.")
    return Posting(title.strip(), description.strip(), tuple(locations))


def from_file(workspace: Workspace, file: Path, locations: Sequence[str] = ()) -> Posting:
    return from_text(workspace, file.read_text("utf-8-sig"), locations)
