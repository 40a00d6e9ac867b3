"""Saving, editing and closing one job. Each is a small load, so it follows the same rules as any other."""

import json
import secrets
from datetime import UTC, datetime

from app.workflows import loading
from app.workflows.requests import Posting
from app.workspace import Workspace
from etl.options import LoadOptions
from graphdb import job_edits, jobs, revision
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.jobs import Job
from graphdb.schema import COMPANY, SKILL

_SOURCE = "explorer"
_CLEARABLE = ("description", "company", "locations")


def read(workspace: Workspace, job: str | Posting) -> Job:
    if isinstance(job, Posting):
        skills = jobs.names(workspace.graph, SKILL, job.skills)
        company = "".join(jobs.names(workspace.graph, COMPANY, job.companies[:1]))
        return Job("", job.title, job.description, company, job.locations, skills)
    if not (found := jobs.read(workspace.graph, job)):
        raise NearhireError(f"There is no job with the id '{job}'.")
    return found


def save(workspace: Workspace, job: Job, dropped_skills: tuple[str, ...] = ()) -> str:
    """Store `job` and return its id. `dropped_skills` go even if its text names them."""
    if not job.title.strip():
        raise NearhireError("Give the job a title.")
    row: Row = {"id": job.id, "title": job.title, "description": job.description, "company": job.company}
    row["locations"] = ";".join(job.locations)
    if not job.id:
        row |= {"id": f"job-{secrets.token_hex(4)}", "posted_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}"}
    skills = [{"job_id": row["id"], "skill": skill} for skill in job.skills]
    _load(workspace, job, row, job_skills=skills)
    stored = read(workspace, row["id"])
    cleared = [field for field in _CLEARABLE if getattr(stored, field) and not row[field].strip()]
    if cleared or dropped_skills:
        with workspace.publishing():
            before = revision.current(workspace.graph)
            jobs.take_away(workspace.graph, stored.id, cleared, dropped_skills)
            job_edits.record(workspace.graph, before, stored.id)
    return stored.id


def set_closed(workspace: Workspace, job: Job, closed: bool) -> None:
    _load(workspace, job, {"id": job.id, "status": "closed" if closed else "open"})


def _load(workspace: Workspace, job: Job, row: Row, **links: list[Row]) -> None:
    """Under the job's own source, so that a sync of that source can still remove it."""
    with workspace.publishing(), workspace.scratch() as folder:
        for table, rows in ({"jobs": [row]} | links).items():
            if rows:
                (folder / f"{table}.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
        before = revision.current(workspace.graph)
        report = loading.load(workspace, [folder], LoadOptions(source=next(iter(job.sources), _SOURCE)))
        if not any(count.type == SKILL.label and count.added for count in report.counts):
            job_edits.record(workspace.graph, before, row["id"])  # a new skill is sought in everyone's text
