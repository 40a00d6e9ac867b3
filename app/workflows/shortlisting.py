"""Shortlists: who was saved or rejected for a job, how far each has come, and the list as a table."""

from app.workflows import candidates, models
from app.workspace import Workspace
from graphdb import shortlists
from graphdb.cards import Card
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.schema import APPLIED_TO, DECLINED
from graphdb.shortlists import REJECTED, Entry

_OVERVIEW = 30


def move(workspace: Workspace, job_id: str, member_id: str, stage: str) -> None:
    """Put the member on the shortlist, if need be, and at this stage."""
    _update(workspace, job_id, member_id, stage=stage)
    if stage != REJECTED:
        models.reconsider(workspace, job_id, member_id, [DECLINED])


def reject(workspace: Workspace, job_id: str, member_id: str, reason: str) -> None:
    _update(workspace, job_id, member_id, stage=REJECTED, reason=reason.strip() or None)


def write_note(workspace: Workspace, job_id: str, member_id: str, note: str) -> None:
    _update(workspace, job_id, member_id, note=note.strip() or None)


def remove(workspace: Workspace, job_id: str, member_id: str) -> None:
    shortlists.remove(workspace.graph, job_id, member_id)
    models.reconsider(workspace, job_id, member_id, [APPLIED_TO, DECLINED])


def shortlist(workspace: Workspace, job_id: str) -> list[tuple[Entry, Card]]:
    entries = {entry.member_id: entry for entry in shortlists.entries(workspace.graph, job_id)}
    return [(entries[card.id], card) for card in candidates.describe(workspace, job_id, list(entries))]


def overview(workspace: Workspace) -> list[Row]:
    """`id`, `title`, `company` and `people` of the jobs whose shortlists were last worked on."""
    return shortlists.overview(workspace.graph, _OVERVIEW)


def _update(workspace: Workspace, job_id: str, member_id: str, **changes: str | None) -> None:
    if not shortlists.update(workspace.graph, job_id, member_id, changes):
        raise NearhireError("This job or person is no longer available.")
