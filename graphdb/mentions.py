"""Where other records speak of a person: a shortlist note, a job's description, a `referred_by` column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graphdb.connection import Graph
from graphdb.schema import APPLIED_TO, COMPANY, DECLINED, JOB, MEMBER, OWNED, RUN, SHORTLISTED

BLANK = "[erased]"

_PLACES = {
    **{node.label: f"(x:{node.labels}) WITH x, x AS about" for node in (MEMBER, JOB, COMPANY, RUN)},
    **{
        relation.type: f"(about:{MEMBER.labels})-[x:{relation.type}]-(:{OWNED})"
        for relation in (SHORTLISTED, APPLIED_TO, DECLINED)
    },
}
"""Cypher that binds `x` to a record, and `about` to the node that it describes."""
_NOT_FREE_TEXT = (
    *("id", "uid", "external_id", "name", "email", "profile_url", "title", "company", "industry"),
    *("status", "stage", "loaded_from", "embedding", "embedding_version", "model_version"),
)
_PROSE = ("summary", "description")
"""Written by people who do not know our ids, so the `m2` in them is square metres."""


@dataclass(frozen=True)
class Identity:
    id: str
    name: str | None
    other_ids: Sequence[str]
    addresses: Sequence[str]
    """Their email address and profile URL, as they are compared."""

    def terms(self, *, ids: bool = True) -> list[str]:
        """What in a text means this person. A lone word or number may mean anything, so it does not count."""
        name = [self.name] if self.name and " " in self.name else []
        own = [self.id, *self.other_ids] if ids else []
        telling = [id for id in own if not (id.isalpha() or id.isdecimal())]
        return [*name, *self.addresses, *telling, *map(MEMBER.uid, own)]

    def pattern(self, *, ids: bool = True) -> re.Pattern[str]:
        terms = "|".join(map(re.escape, sorted(self.terms(ids=ids), key=len, reverse=True))) or "(?!)"
        return re.compile(rf"(?<!\w)(?:{terms})(?![\w-])", re.IGNORECASE)


class Mention(NamedTuple):
    record: str
    """A label or a relation's type."""
    element: str
    property: str
    redacted: str


def find(graph: Graph, person: Identity) -> Iterator[Mention]:
    """The person's own records are passed over, and so are a namesake's."""
    for record, match in _PLACES.items():
        rows = graph.read(
            f"""MATCH {match}
            WHERE about.uid <> $uid AND NOT (about:{MEMBER.label} AND coalesce(about.name = $name, false))
            UNWIND [key IN keys(x) WHERE NOT key IN $structure] AS key
            WITH x, key, toLower(toStringOrNull(x[key])) AS text
            WHERE any(term IN $terms WHERE text CONTAINS toLower(term))
            RETURN elementId(x) AS element, key, toString(x[key]) AS text""",
            uid=MEMBER.uid(person.id),
            name=person.name,
            structure=_NOT_FREE_TEXT,
            terms=person.terms(),
        )
        for row in rows:
            redacted, found = person.pattern(ids=row["key"] not in _PROSE).subn(BLANK, row["text"])
            if found:
                yield Mention(record, row["element"], row["key"], redacted)


def redact(graph: Graph, person: Identity) -> int:
    """Returns in how many texts."""
    found = list(find(graph, person))
    for record, element, name, redacted in found:
        match = "()-[x]->()" if record.isupper() else "(x)"
        graph.write(
            f"MATCH {match} WHERE elementId(x) = $element SET x += $text",
            element=element,
            text={name: redacted},
        )
    return len(found)
