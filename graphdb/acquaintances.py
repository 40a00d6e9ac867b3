"""The part of the network that one search has read. People who opted out never enter it.

People are Neo4j's own node numbers, which cost no property read and hold for one transaction.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import neo4j

from graphdb.schema import MEMBER
from graphdb.ties import Background, Role, Tie

_HIDDEN = "MATCH (p:Member:Nearhire) WHERE p.discoverable = false RETURN id(p)"

_MEMBERS = "UNWIND $uids AS uid MATCH (p:Nearhire {uid: uid}) RETURN p.id, id(p)"

HIRING = "(:Nearhire {uid: $hirer})<-[:POSTED*0..1]-(company:Company:Nearhire)"
"""Binds `company`, from the uid of one of its jobs or from its own."""

_INSIDERS = f"""
MATCH {HIRING}<-[:WORKED_AT {{current: true}}]-(p:Member:Nearhire)
RETURN collect(DISTINCT id(p))
"""

_CONTACTS = """
UNWIND $people AS number MATCH (p) WHERE id(p) = number
RETURN number, [(p)-[:CONNECTED_TO]-(other:Member:Nearhire) | id(other)]
"""

_LIKELIEST_FIRST = """
OPTIONAL MATCH (near)-[:WORKED_AT|STUDIED_AT]->(place:Nearhire) WHERE id(near) = $near
WITH collect(place) AS places
UNWIND $people AS number MATCH (p) WHERE id(p) = number
WITH number, COUNT { (p)-[:CONNECTED_TO]-() } AS degree,
     any(place IN [(p)-[:WORKED_AT|STUDIED_AT]->(theirs) | theirs] WHERE place IN places) AS shares
ORDER BY shares DESC, degree, number
RETURN collect(number), collect(degree), collect(shares)
"""

_PROFILES = """
UNWIND $people AS number MATCH (p) WHERE id(p) = number
RETURN number, p.id, coalesce(p.name, p.id),
       [(p)-[role:WORKED_AT]->(c:Company:Nearhire) | [c.id, coalesce(c.name, c.id), toString(role.start),
           CASE WHEN role.current THEN '9999-12-31' ELSE toString(role.end) END]],
       [(p)-[:STUDIED_AT]->(s:School:Nearhire) | [s.id, coalesce(s.name, s.id)]]
"""


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    """The id, for a member with no name."""


class Acquaintances:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction
        self._hidden = {number for (number,) in self._rows(_HIDDEN)}
        self._backgrounds: dict[int, Background] = {}
        self.contacts: dict[int, set[int]] = {}
        self.people: dict[int, Person] = {}

    def members(self, ids: Iterable[str]) -> dict[str, int]:
        found = self._rows(_MEMBERS, uids=[MEMBER.uid(id) for id in ids])
        return {id: number for id, number in found if number not in self._hidden}

    def insiders(self, hirer: str) -> set[int]:
        """Who works now at the company of HIRING."""
        [(people,)] = self._rows(_INSIDERS, hirer=hirer)
        return set(people) - self._hidden

    def read_contacts(self, people: Iterable[int]) -> None:
        if new := set(people).difference(self.contacts):
            for number, contacts in self._rows(_CONTACTS, people=list(new)):
                self.contacts[number] = set(contacts) - self._hidden - {number}

    def explore(self, people: set[int], budget: int, near: int | None = None) -> list[int]:
        """Read about `budget` connections of `people`. Return everyone, the closest to `near` first.

        Those who share an employer or school with `near` are read first, and hubs last.
        """
        [(ordered, degrees, shares)] = self._rows(_LIKELIEST_FIRST, people=list(people), near=near)
        chosen = []
        for number, degree in zip(ordered, degrees, strict=True):
            if budget <= 0:
                break
            chosen.append(number)
            budget -= degree
        self.read_contacts(chosen)
        if near is None:
            return ordered
        mutual = {number: len(self.contacts[number] & self.contacts[near]) for number in chosen}
        shared = dict(zip(ordered, shares, strict=True))
        return sorted(ordered, key=lambda number: (not shared[number], -mutual.get(number, 0)))

    def read_profiles(self, people: set[int]) -> None:
        """Everything that `tie` needs to know about these people."""
        self.read_contacts(people)
        if new := people.difference(self.people):
            for number, id, name, roles, schools in self._rows(_PROFILES, people=list(new)):
                self.people[number] = Person(id, name)
                self._backgrounds[number] = Background([Role(*role) for role in roles], dict(schools))

    def tie(self, one: int, other: int) -> Tie:
        mutual = len(self.contacts[one] & self.contacts[other])
        return Tie.between(self._backgrounds[one], self._backgrounds[other], mutual)

    def _rows(self, cypher: str, **parameters: Any) -> list[list[Any]]:
        return self._transaction.run(cypher, parameters).values()
