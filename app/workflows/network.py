"""Pictures of the graph: around a person, as far as clicks have opened it, or along the paths to a goal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Literal, NamedTuple

from app.workspace import Workspace
from graphdb import neighbourhood, paths
from graphdb.introductions import Introduction
from graphdb.neighbourhood import Neighbours, Node
from graphdb.schema import (
    APPLIED_TO,
    COMPANY,
    CONNECTED_TO,
    MASTERS,
    MEMBER,
    POSTED,
    REQUIRES,
    STUDIED_AT,
    WORKED_AT,
    NodeType,
    Relation,
)

LAYERS = {
    "Connections": (CONNECTED_TO,),
    "Employers": (WORKED_AT,),
    "Schools": (STUDIED_AT,),
    "Skills": (MASTERS, REQUIRES),
    "Jobs": (APPLIED_TO, POSTED),
}
PAGE = 12
"""How many neighbours of one kind a click adds."""
MAX_NODES = 150

EdgeKind = Literal["present", "ended", "aside"]
"""An `aside` connection joins two people who were each reached another way."""


class Edge(NamedTuple):
    one: str
    other: str
    kind: EdgeKind


class More(NamedTuple):
    """The neighbours of one node, by one relation, that are not drawn."""

    of: str
    kind: NodeType
    hidden: int


@dataclass
class Picture:
    nodes: dict[str, Node]
    """By uid."""
    edges: dict[frozenset[str], Edge] = field(default_factory=dict)
    more: dict[str, More] = field(default_factory=dict)
    """By the id that a click on it gives."""

    @property
    def is_full(self) -> bool:
        return len(self.nodes) >= MAX_NODES

    def add(self, uid: str, neighbours: Neighbours) -> int:
        """Draw as many as there is room for, and say how many."""
        for node in neighbours.first:
            if node.uid in self.nodes or not self.is_full:
                self.nodes[node.uid] = node
                self.join(uid, node.uid, "ended" if node.uid in neighbours.past else "present")
        return sum(node.uid in self.nodes for node in neighbours.first)

    def join(self, one: str, other: str, kind: EdgeKind = "present") -> None:
        self.edges.setdefault(frozenset((one, other)), Edge(one, other, kind))


def around(
    workspace: Workspace, member_id: str, layers: Collection[str], clicks: Sequence[str] = ()
) -> Picture:
    """A click names a node, which shows its neighbours, or a `More`, which shows the next of them."""
    graph, start = workspace.graph, MEMBER.uid(member_id)
    picture = Picture(neighbourhood.nodes(graph, [start]))
    relations = [relation for layer in layers for relation in LAYERS[layer]]
    for uid, relation in product(dict.fromkeys([start, *clicks]), relations):
        if uid in picture.nodes and (kind := _far_end(relation, picture.nodes[uid])):
            more = f"{relation.type} of {uid}"
            found = neighbourhood.neighbours(graph, uid, relation, PAGE * (1 + clicks.count(more)))
            if hidden := found.total - picture.add(uid, found):
                picture.more[more] = More(uid, kind, hidden)
    if CONNECTED_TO in relations:
        for pair in neighbourhood.connections_among(graph, list(picture.nodes)):
            picture.join(*pair, "aside")
    return picture


def between(
    workspace: Workspace, member_id: str, kind: NodeType, goal_id: str, top: int = 5
) -> tuple[list[Introduction], Picture]:
    """The best of the shortest chains from a member to another, or to a company's present staff."""
    goal = kind.uid(goal_id)
    chains = paths.shortest(workspace.graph, member_id, goal, top)
    routes = [
        [MEMBER.uid(person.id) for person in chain.people] + ([goal] if kind == COMPANY else [])
        for chain in chains
    ]
    picture = Picture(neighbourhood.nodes(workspace.graph, [uid for route in routes for uid in route]))
    for route in routes:
        for hop in pairwise(route):
            picture.join(*hop)
    return chains, picture


def _far_end(relation: Relation, node: Node) -> NodeType | None:
    return {relation.source.label: relation.target, relation.target.label: relation.source}.get(node.label)
