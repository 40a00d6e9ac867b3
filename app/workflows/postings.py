"""From the text of a job description to a posting that can be matched."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from app.workflows.requests import Posting
from app.workspace import Workspace
from etl import vocabulary
from etl.documents import posting
from etl.documents import text as document_text
from etl.skills import finder
from etl.tables import COMPANIES, SKILLS
from graphdb import revision
from graphdb.bulk.reading import Stored
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.schema import COMPANY


def from_text(workspace: Workspace, text: str, locations: Sequence[str] = ()) -> Posting:
    """The first line is the title. A `Company:` line counts, and a `Location:` line unless one is given."""
    job = posting.read(text)
    title, description = job["title"], job["description"] or ""
    if not title:
        raise NearhireError("The job description is empty.")
    skills, known, companies = _names(workspace.graph, revision.current(workspace.graph))
    stated = filter(None, map(str.strip, (job["locations"] or "").split(";")))
    company = companies.find(job["company"]) if job["company"] else None
    return Posting(
        title,
        description,
        tuple(locations or stated),
        tuple(id for id in skills.find(f"{title}\n{description}") if id in known),
        (company,) if company else (),
    )


def from_file(workspace: Workspace, file: Path, locations: Sequence[str] = ()) -> Posting:
    try:
        text = document_text.read(file)
    except (ValueError, OSError) as error:
        raise NearhireError(f"Cannot read {file}: {getattr(error, 'strerror', error)}.") from error
    return from_text(workspace, text, locations)


@lru_cache(maxsize=1)
def _names(graph: Graph, _revision: str) -> tuple[finder.Finder, set[str], vocabulary.Directory]:
    """A finder of the graph's skills, their ids, and its companies."""
    skills = Stored(graph).read(SKILLS.shape, finder.COLUMNS)
    companies = Stored(graph).read(COMPANIES.shape, vocabulary.CALLED)
    return finder.Finder(skills), set(skills["id"]), vocabulary.Directory(COMPANY, companies)
