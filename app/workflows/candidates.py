"""A recruiter's list for a job: ranked, filtered, and without those who were ruled out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from app.workflows import filtering, matching, showing
from app.workflows.filtering import Filters
from app.workflows.requests import PoolName, Posting, Request, hirer, id_of
from app.workspace import Workspace
from graphdb import cards, listing, revision
from graphdb.cards import Card
from graphdb.connection import Graph
from graphdb.introductions import Introduction, introductions
from graphdb.schema import JOB

_PATHS_SOUGHT = 10
_INTRODUCERS = 5
"""The most that a row names. A hub may know all of a company's staff."""
_LOOKALIKE_POOL = 100
"""Lookalikes are sought among this many of the job's best candidates."""


@dataclass(frozen=True)
class Search:
    job: str | Posting
    top: int = 10
    pool: PoolName = PoolName.new
    network: bool = True
    filters: Filters = field(default_factory=Filters)
    like: str | None = None
    """A member's id. The list is then ordered by likeness to them."""


@dataclass(frozen=True)
class Candidates:
    cards: list[Card]
    too_far: int
    learned: bool


def find(workspace: Workspace, search: Search, via: showing.Via | None = None) -> Candidates:
    """With `via`, the list is logged as shown."""
    matches = _ranked(workspace, search, max(search.top + 1, _LOOKALIKE_POOL) if search.like else search.top)
    ids = [row["member_id"] for row in matches.rows]
    if search.like:
        ids = cards.most_like(workspace.graph, search.like, ids)[: search.top]
    if via:
        model = "likeness" if search.like else Request.model + ("" if search.network else " without network")
        showing.log(workspace, via, model, matches.version, JOB, [(id_of(search.job), tuple(ids))])
    return Candidates(describe(workspace, search.job, ids), matches.too_far, matches.learned)


def brought_in(workspace: Workspace, search: Search, without_network: Candidates) -> list[Card]:
    """Who is in the list only when connections count."""
    anyway = {card.id for card in without_network.cards}
    return [card for card in find(workspace, replace(search, network=True)).cards if card.id not in anyway]


def describe(workspace: Workspace, job: str | Posting, member_ids: Sequence[str]) -> list[Card]:
    skills = () if isinstance(job, str) else job.skills
    return cards.cards(workspace.graph, id_of(job), hirer(job), skills, member_ids)


def with_introducers(workspace: Workspace, job: str | Posting, matches: matching.Matches) -> matching.Matches:
    """Adds to each row who at the hiring company knows the member, or else the best longer path."""
    found = describe(workspace, job, [row["member_id"] for row in matches.rows])
    paths = best_paths(workspace, job, [card.id for card in found[:_PATHS_SOUGHT] if not card.introducers])
    chains = {
        id: [" > ".join(person.name or person.id for person in path.people[:-1])]
        for id, path in paths.items()
    }
    facts = {
        card.id: {
            "works_there": card.works_there,
            "introducers": chains.get(card.id) or [person.name for person in card.introducers[:_INTRODUCERS]],
        }
        for card in found
    }
    return replace(matches, rows=[row | facts.get(row["member_id"], {}) for row in matches.rows])


def best_paths(
    workspace: Workspace, job: str | Posting, member_ids: Sequence[str]
) -> dict[str, Introduction]:
    """For those who have one. It is slower than a card, so a page asks after it has drawn them."""
    graph = workspace.graph
    asked = graph, hirer(job), tuple(member_ids), revision.current(graph)
    named = {person.id for path in _best_paths(*asked).values() for person in path.people}
    if len(listing.names(graph, list(named))) < len(named):  # an opt-out by Cypher leaves the revision alone
        _best_paths.cache_clear()
    return _best_paths(*asked)


@lru_cache(maxsize=64)
def _best_paths(graph: Graph, hirer: str, ids: tuple[str, ...], _revision: str) -> dict[str, Introduction]:
    return {id: paths[0] for id, paths in introductions(graph, hirer, ids, limit=1).items() if paths}


def _ranked(workspace: Workspace, search: Search, top: int) -> matching.Matches:
    filters = search.filters
    own_place = False if filters.anywhere or filters.near else None
    request = Request(
        top,
        pool=search.pool,
        among=filtering.passing(workspace, search.job, filters),
        location_filter=own_place,
        commute_km=filters.radius_km,
        network=search.network,
    )
    return matching.for_job(workspace, search.job, request)
