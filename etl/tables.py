"""The input tables, declared once. Reading, checking, merging and writing all follow these."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from etl import rules
from etl.cells import DATE, FLAG, ID, KEY, LABEL, LIST, MOMENT, STATUS, TEXT, Kind
from graphdb import schema
from graphdb.bulk.records import FROM, TO, Shape


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = TEXT
    required: bool = False
    default: str | Callable[[pd.DataFrame], pd.Series] | None = None
    """For a record that has no value yet. It never replaces a stored one."""
    end: str | None = None
    """FROM or TO, where the column names an end of the table's relation."""

    @property
    def field(self) -> str:
        """The column's name in a frame of records."""
        return self.end or self.name


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    of: schema.NodeType | schema.Relation
    columns: tuple[Column, ...]
    told_apart_by: tuple[str, ...] = ()
    rule: rules.Rule | None = None

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.of, {column.field: column.kind.type for column in self.columns}, self.told_apart_by)

    @property
    def required(self) -> list[str]:
        return [column.name for column in self.columns if column.required]


def _texts(*names: str) -> tuple[Column, ...]:
    return tuple(map(Column, names))


def _ends(source: str, target: str) -> tuple[Column, ...]:
    kind = ID if target.endswith("_id") else KEY
    return Column(source, ID, required=True, end=FROM), Column(target, kind, required=True, end=TO)


_ID = Column("id", ID, required=True)
_LOCATIONS = Column("locations", LIST)
_PERIOD = Column("start", DATE), Column("end", DATE)
_NAMED = Column("name", KEY, required=True), Column("id", KEY), Column("aliases", LIST), Column("description")

MEMBERS = Table(
    "members",
    schema.MEMBER,
    (
        _ID,
        *_texts("name", "summary", "industry", "email", "profile_url"),
        Column("titles", LIST),
        _LOCATIONS,
        Column("discoverable", FLAG, default="true"),
        Column("other_ids", LIST),
    ),
)
JOBS = Table(
    "jobs",
    schema.JOB,
    (
        _ID,
        *_texts("title", "description", "industry"),
        Column("company", KEY),
        _LOCATIONS,
        Column("posted_at", MOMENT),
        Column("status", STATUS, default="open"),
    ),
)
SKILLS = Table("skills", schema.SKILL, (*_NAMED, Column("exact_case", FLAG)))
COMPANIES = Table("companies", schema.COMPANY, _NAMED)
SCHOOLS = Table("schools", schema.SCHOOL, _NAMED)

CONNECTIONS = Table(
    "connections", schema.CONNECTED_TO, (*_ends("member_id", "other_id"), Column("connected_at", MOMENT))
)
APPLICATIONS = Table(
    "applications",
    schema.APPLIED_TO,
    (*_ends("member_id", "job_id"), Column("applied_at", MOMENT), Column("label", LABEL, default="true")),
    rule=rules.latest_counts("applied_at"),
)
MEMBER_SKILLS = Table(
    "member_skills",
    schema.MASTERS,
    (*_ends("member_id", "skill"), Column("source")),
    rule=rules.stated_beats_extracted,
)
JOB_SKILLS = Table(
    "job_skills",
    schema.REQUIRES,
    (*_ends("job_id", "skill"), Column("source")),
    rule=rules.stated_beats_extracted,
)
EMPLOYMENT = Table(
    "employment",
    schema.WORKED_AT,
    (
        *_ends("member_id", "company"),
        Column("title"),
        *_PERIOD,
        Column("current", FLAG, default=rules.started_and_not_ended),
    ),
    told_apart_by=("title", "start"),
    rule=rules.an_end_ends_the_role,
)
EDUCATION = Table(
    "education",
    schema.STUDIED_AT,
    (*_ends("member_id", "school"), Column("degree"), *_PERIOD),
    told_apart_by=("degree", "start"),
)
SHORTLISTS = Table(
    "shortlists",
    schema.SHORTLISTED,
    (*_ends("job_id", "member_id"), *_texts("stage", "note"), Column("updated_at", MOMENT)),
    rule=rules.latest_counts("updated_at"),
)

ENTITIES = (MEMBERS, JOBS)
"""Nodes that other tables refer to by id."""
VOCABULARIES = (SKILLS, COMPANIES, SCHOOLS)
"""Nodes that other tables refer to, and create, by name."""
LINKS = (CONNECTIONS, APPLICATIONS, MEMBER_SKILLS, JOB_SKILLS, EMPLOYMENT, EDUCATION, SHORTLISTS)
TABLES = (*ENTITIES, *VOCABULARIES, *LINKS)
