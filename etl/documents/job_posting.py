"""Postings in schema.org's JobPosting format, as JSON or inside a saved web page."""

import html
import re
from typing import Any

from bs4 import BeautifulSoup

from etl import contacts, formats
from etl.cells import as_list
from etl.documents.nested import items, text, texts
from etl.documents.text import from_html
from etl.sheet import Record
from etl.tables import JOB_SKILLS, JOBS, Table

_PROSE = ("description", "responsibilities", "qualifications", "experienceRequirements", "skills")


def embedded(page: str) -> list[Any]:
    scripts = BeautifulSoup(page, "html.parser")("script", type="application/ld+json")
    return [formats.json_value(script.text) for script in scripts if "JobPosting" in script.text]


def read(data: Any, file_id: str) -> dict[Table, list[Record]]:
    """Empty for any other JSON. A posting with no identifier goes by its file."""
    things = [*items(data), *items(data, "@graph")]
    postings = [
        thing for thing in things if any(kind.endswith("JobPosting") for kind in texts(thing, "@type"))
    ]
    jobs: list[Record] = []
    skills: list[Record] = []
    for number, job in enumerate(postings, start=1):
        id = text(job, "identifier", "value") or text(job, "identifier")
        id = id or (file_id if len(postings) == 1 else f"{file_id}-{number}")
        prose = "<br>".join(html.unescape(line) for key in _PROSE for line in texts(job, key))
        remote = ["Remote"] if "TELECOMMUTE" in texts(job, "jobLocationType") else []
        jobs.append(
            {
                "id": id,
                "title": html.unescape(text(job, "title") or text(job, "name") or ""),
                "description": contacts.scrubbed(from_html(prose)),
                "company": _name(job, "hiringOrganization"),
                "locations": as_list([*map(_place, items(job, "jobLocation")), *remote]),
                "industry": _name(job, "industry"),
                "posted_at": text(job, "datePosted"),
            }
        )
        skills += ({"job_id": id, "skill": skill} for skill in _skills(job))
    return {JOBS: jobs, JOB_SKILLS: skills} if jobs else {}


def _name(thing: Any, *path: str) -> str | None:
    """A property may be text, or a thing that has a name."""
    return text(thing, *path, "name") or text(thing, *path)


def _place(place: Any) -> str:
    parts = (_name(place, "address", f"address{part}") for part in ("Locality", "Region", "Country"))
    return ", ".join(dict.fromkeys(filter(None, parts))) or text(place, "address") or _name(place) or ""


def _skills(job: Any) -> list[str]:
    """Sites put a list there, or sentences, which are left to the search of the text."""
    listed = [
        item.strip() for line in texts(job, "skills") for item in re.split("[,;]", line) if item.strip()
    ]
    is_list = all(len(item.split()) <= 4 and "<" not in item for item in listed)
    return [*texts(job, "skills", "name"), *(listed if is_list else [])]
