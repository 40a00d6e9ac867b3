"""From the text of a job description to a posting that can be matched."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from app.workflows.requests import Posting
from app.workspace import Workspace
from etl import vocabulary
from etl.cells import listed
from etl.documents import posting
from etl.options import LoadOptions
from etl.sheet import Record
from etl.skills import finder
from etl.sources import documents
from etl.tables import COMPANIES, JOBS, SKILLS
from graphdb import revision
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import SEPARATOR
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.schema import COMPANY


def from_text(workspace: Workspace, text: str, locations: Sequence[str] = ()) -> Posting:
    """The first line is the title. A `Company:` line counts, and a `Location:` line unless one is given."""
    return _posting(workspace, posting.read(text), locations)


def from_file(workspace: Workspace, file: Path, locations: Sequence[str] = ()) -> Posting:
    """In any format that a load reads postings in."""
    try:
        jobs = documents.records_in(file, LoadOptions(documents="postings")).get(JOBS, [])
    except (ValueError, OSError) as error:
        raise NearhireError(f"Cannot read {file}: {getattr(error, 'strerror', error)}.") from error
    if len(jobs) != 1:
        raise NearhireError(f"{file} holds {len(jobs)} postings. Give a file with one.")
    return _posting(workspace, jobs[0], locations)


def _posting(workspace: Workspace, job: Record, locations: Sequence[str]) -> Posting:
    title, description = job["title"], job["description"] or ""
    if not title:
        raise NearhireError("The job description is empty.")
    skills, known, companies = _names(workspace.graph, revision.current(workspace.graph))
    stated = filter(None, listed(job["locations"] or "").split(SEPARATOR))
    company = companies.find(job["company"]) if job["company"] else None
    return Posting(
        title,
        description,
        tuple(locations or stated),
        tuple(id for id in skills.find(f"{title}\n{description}") if id in known),
        (company,) if company else (),
    )


@lru_cache(maxsize=1)
def _names(graph: Graph, _revision: str) -> tuple[finder.Finder, set[str], vocabulary.Directory]:
    """A finder of the graph's skills, their ids, and its companies."""
    skills = Stored(graph).read(SKILLS.shape, finder.COLUMNS)
    companies = Stored(graph).read(COMPANIES.shape, vocabulary.CALLED)
    return finder.Finder(skills), set(skills["id"]), vocabulary.Directory(COMPANY, companies)
