"""Who can introduce a member: the best chains of connections from people at the hiring company."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import prod

import neo4j

from graphdb.acquaintances import Acquaintances, Person
from graphdb.connection import Graph
from graphdb.ties import Tie

COMPANY_BUDGET = 50_000
"""About how many of the insiders' connections are read, once for all members."""
MEMBER_BUDGET = 10_000
"""About how many connections of a member's contacts are read."""
PATHS_PER_ENTRY = 10
"""How many paths are weighed for each introduction asked for, and the most that start at one insider."""

Path = tuple[int, ...]


@dataclass(frozen=True)
class Introduction:
    people: tuple[Person, ...]
    """The insider first, the member last."""
    ties: tuple[Tie, ...]
    """`ties[i]` joins `people[i]` and `people[i + 1]`."""
    strength: float
    """The product of the ties' strengths, between 0 and 1. It orders paths, and is no probability."""


def introductions(
    graph: Graph, hirer: str, member_ids: Sequence[str], limit: int = 3
) -> dict[str, list[Introduction]]:
    """For each member, the best path from each of up to `limit` insiders: shortest first, then strongest.

    `hirer` is the uid of the job, or of its company.
    The list is empty for a member who is unknown, not discoverable or more than three hops away.
    """

    def find(transaction: neo4j.ManagedTransaction) -> dict[str, list[Introduction]]:
        known = Acquaintances(transaction)
        search, members = _Search(known, known.insiders(hirer)), known.members(member_ids)
        return {id: search.best(members[id], limit) if id in members else [] for id in member_ids}

    with graph.session() as session:
        return session.execute_read(find)


class _Search:
    """Meets in the middle: outwards from the insiders once, and outwards from each member."""

    def __init__(self, known: Acquaintances, insiders: set[int]) -> None:
        self.known = known
        self.insiders = insiders

    def best(self, member: int, limit: int) -> list[Introduction]:
        if not self.insiders - {member}:
            return []
        found: dict[int, Introduction] = {}
        for paths in self._paths_by_length(member):
            fresh = (path for path in paths if path[0] not in found and path[0] != member)
            for path, introduction in self._weigh(_shortlist(fresh, PATHS_PER_ENTRY * limit)):
                found.setdefault(path[0], introduction)
            if len(found) >= limit:
                break
        return list(found.values())[:limit]

    def _paths_by_length(self, member: int) -> Iterator[Iterable[Path]]:
        """Paths of one, two and three hops, the promising ones first. No insider is passed on the way."""
        known, insiders = self.known, self.insiders
        known.read_contacts([member])
        contacts = known.contacts[member]
        yield ((insider, member) for insider in known.explore(contacts & insiders, MEMBER_BUDGET, member))

        near = known.explore(contacts - insiders, MEMBER_BUDGET, member)
        yield ((insider, contact, member) for contact in near for insider in self._insiders_of(contact))
        yield (
            (insider, between, contact, member)
            for contact in near
            for between in sorted(known.contacts.get(contact, set()) - insiders - {member})
            for insider in self._insiders_of(between)
        )

    def _insiders_of(self, person: int) -> list[int]:
        circle = self._circle
        if person in self.known.contacts:
            return sorted(self.known.contacts[person] & self.insiders)
        return circle.get(person, [])

    @cached_property
    def _circle(self) -> dict[int, list[int]]:
        """The insiders' contacts, each with the insiders that they know."""
        circle = defaultdict(list)
        for insider in self.known.explore(self.insiders, COMPANY_BUDGET):
            for contact in self.known.contacts.get(insider, ()):
                circle[contact].append(insider)
        return circle

    def _weigh(self, paths: list[Path]) -> list[tuple[Path, Introduction]]:
        """The strongest first."""
        self.known.read_profiles({person for path in paths for person in path})
        weighed = []
        for path in paths:
            people = tuple(self.known.people[person] for person in path)
            ties = tuple(self.known.tie(*hop) for hop in pairwise(path))
            weighed.append((path, Introduction(people, ties, prod(tie.strength for tie in ties))))
        return sorted(weighed, key=lambda pair: (-pair[1].strength, [person.id for person in pair[1].people]))


def _shortlist(paths: Iterable[Path], size: int) -> list[Path]:
    chosen: list[Path] = []
    started = Counter[int]()
    for path in paths:
        if len(chosen) >= size:
            break
        started[path[0]] += 1
        if started[path[0]] <= PATHS_PER_ENTRY:
            chosen.append(path)
    return chosen
