"""A recruiter's filters, as the set of members who pass them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from app.workflows.requests import Posting, hirer, id_of
from app.workspace import Workspace
from graphdb import off_limits, pools, revision
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.schema import MASTERS, MEMBER, STUDIED_AT, WORKED_AT
from ml.places import Commutes, resolve

_SUGGESTIONS = 1_000


@dataclass(frozen=True)
class Filters:
    """A member needs all of the skills, and one value of each other list. Names match in any case."""

    near: str = ""
    """A place to use instead of the job's."""
    radius_km: float | None = None
    anywhere: bool = False
    skills: Sequence[str] = ()
    companies: Sequence[str] = ()
    schools: Sequence[str] = ()
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    reachable: bool = False
    applied_before: bool = False


@dataclass(frozen=True)
class Choices:
    """The commonest values of each filter."""

    skills: list[str]
    companies: list[str]
    schools: list[str]
    columns: dict[str, list[str]]
    """`industry`, and the settings' `filter_columns`."""


def passing(workspace: Workspace, job: str | Posting, filters: Filters) -> set[str] | None:
    """None if nothing is filtered."""
    sets = list(_sets(workspace, job, filters))
    return set.intersection(*sets) if sets else None


def choices(workspace: Workspace) -> Choices:
    columns = ("industry", *workspace.settings.filter_columns)
    return _choices(workspace.graph, columns, revision.current(workspace.graph))


def off_limits_companies(workspace: Workspace) -> list[str]:
    return off_limits.companies(workspace.graph)


def change_off_limits(workspace: Workspace, before: Sequence[str], after: Sequence[str]) -> None:
    """Only the difference is written, so that one user does not undo another's change."""
    off_limits.mark(workspace.graph, [name for name in before if name not in after], False)
    off_limits.mark(workspace.graph, [name for name in after if name not in before], True)


def _sets(workspace: Workspace, job: str | Posting, filters: Filters) -> Iterator[set[str]]:
    graph = workspace.graph
    if filters.near and not filters.anywhere:
        yield _near(graph, filters.near, filters.radius_km or workspace.settings.matching.commute_km)
    for skill in filters.skills:
        yield pools.linked_to(graph, MASTERS, [skill])
    for relation, names in ((WORKED_AT, filters.companies), (STUDIED_AT, filters.schools)):
        if names:
            yield pools.linked_to(graph, relation, names)
    for column, values in filters.columns.items():
        if values:
            yield pools.with_value(graph, column, values)
    if filters.reachable:
        yield pools.known_to_insiders(graph, hirer(job))
    if filters.applied_before:
        yield pools.past_applicants(graph, id_of(job))


def _near(graph: Graph, place: str, radius_km: float) -> set[str]:
    """Unlike the job's own location filter, this leaves out people whose place is unknown."""
    if resolve(place).anywhere:
        raise NearhireError(f"'{place}' is not a place that nearhire knows. Try a town, region or country.")
    groups = pools.by_locations(graph)
    known = [[name for name in names if not resolve(name).anywhere] for names in groups]
    near = Commutes(known, [[place]], radius_km).allowed(np.arange(len(known)), np.zeros(len(known), int))
    return {
        id for ids, names, ok in zip(groups.values(), known, near, strict=True) if names and ok for id in ids
    }


@lru_cache(maxsize=1)
def _choices(graph: Graph, columns: tuple[str, ...], _revision: str) -> Choices:
    skills, companies, schools = (
        pools.common_names(graph, relation, _SUGGESTIONS) for relation in (MASTERS, WORKED_AT, STUDIED_AT)
    )
    values = {column: pools.common_values(graph, MEMBER, column, _SUGGESTIONS) for column in columns}
    return Choices(skills, companies, schools, values)
