"""The shortest chains of connections from a member to another, or to someone who works at a company now."""

from itertools import pairwise
from math import prod

import neo4j

from graphdb.acquaintances import Acquaintances
from graphdb.connection import Graph
from graphdb.introductions import PATHS_PER_ENTRY, Introduction
from graphdb.listing import LISTED
from graphdb.schema import MEMBER

MAX_HOPS = 6

# Neo4j applies both `all` tests during one breadth-first search from the two ends.
_SHORTEST = f"""
MATCH (start:Nearhire {{uid: $start}}), (goal:Nearhire {{uid: $goal}})
WHERE start <> goal
MATCH path = allShortestPaths((start)-[:CONNECTED_TO|WORKED_AT*..{MAX_HOPS}]-(goal))
WHERE all(n IN nodes(path) WHERE n:Nearhire AND (n:Member OR n.uid = $goal) AND {LISTED})
  AND all(r IN relationships(path) WHERE type(r) = 'CONNECTED_TO' OR coalesce(r.current, false))
RETURN DISTINCT [n IN nodes(path) WHERE n:Member | id(n)] LIMIT $limit
"""


def shortest(graph: Graph, member_id: str, goal_uid: str, limit: int) -> list[Introduction]:
    """The strongest first, each starting at the member. One who works at the company is a chain of one."""

    def find(transaction: neo4j.ManagedTransaction) -> list[Introduction]:
        paths = transaction.run(
            _SHORTEST, start=MEMBER.uid(member_id), goal=goal_uid, limit=PATHS_PER_ENTRY * limit
        ).value()
        known = Acquaintances(transaction)
        known.read_profiles({person for path in paths for person in path})
        chains = []
        for path in paths:
            ties = tuple(known.tie(*hop) for hop in pairwise(path))
            people = tuple(known.people[person] for person in path)
            chains.append(Introduction(people, ties, prod(tie.strength for tie in ties)))
        return sorted(chains, key=lambda chain: (-chain.strength, [p.id for p in chain.people]))[:limit]

    with graph.session() as session:
        return session.execute_read(find)
