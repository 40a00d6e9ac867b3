"""What can be asked of matching. Importing this is quick."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from graphdb.schema import COMPANY, JOB
from ml.config import ModelName


class PoolName(StrEnum):
    new = "new"
    applicants = "applicants"
    all = "all"


@dataclass(frozen=True)
class Request:
    top: int = 10
    model: str = ModelName.ranker
    """A name from `ml.recommenders.registry`, with any options."""
    pool: PoolName = PoolName.new
    among: Collection[str] | None = None
    """The only ids that may be listed."""
    barred: Collection[str] = ()
    """Ids that may not be listed."""
    location_filter: bool | None = None
    """None follows the settings, as does `commute_km`."""
    commute_km: float | None = None
    network: bool = True
    """False ranks as if nobody had a connection, with the same model."""


@dataclass(frozen=True)
class Posting:
    """A job that is not in the graph. Skills and companies are node ids."""

    title: str
    description: str = ""
    locations: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    companies: tuple[str, ...] = ()
    id: str = ""
    """Set only where it stands in for a job that was saved after the matcher read the graph."""


def id_of(job: str | Posting) -> str:
    return job if isinstance(job, str) else ""


def hirer(job: str | Posting) -> str:
    """The uid that leads to the hiring company: the job's, or for a posting the company's own."""
    return JOB.uid(job) if isinstance(job, str) else COMPANY.uid("".join(job.companies[:1]))
