"""What the graph holds, without version ids and times, and what it may hold partway through a command."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields
from itertools import pairwise

from graphdb import registry
from graphdb.schema import NODE_TYPES

_DATA = "|".join(node.label for node in NODE_TYPES)


class Fault(Exception):
    """A promise was broken."""


@dataclass
class State:
    records: Counter = field(default_factory=Counter)
    """Of (key, properties)."""
    lists: dict = field(default_factory=dict)
    """By the owner's uid: (target id, score, CSAGNN score) for each place."""
    embeddings: dict = field(default_factory=dict)
    model: str = ""
    outdated: int = 0
    """How many entries and embeddings are not the current model's."""
    indexes: list = field(default_factory=list)
    unfinished: int = 0

    def differences(self, other):
        return [part.name for part in fields(self) if getattr(self, part.name) != getattr(other, part.name)]


def read(workspace):
    if workspace.server.is_new:
        return State()
    graph, state, lists = workspace.graph, State(), defaultdict(list)
    version = next((model["id"] for model in registry.models(graph) if model["current"]), None)
    for row in graph.read(f"MATCH (n:{_DATA}) RETURN properties(n) AS node"):
        node = row["node"]
        if "embedding" in node:
            state.embeddings[node["uid"]] = node.pop("embedding")
            state.outdated += node.pop("embedding_version") != version
        state.records[node["uid"], repr(sorted(node.items()))] += 1
    for row in graph.read(
        "MATCH (a)-[r]->(b) RETURN [a.uid, type(r), b.id, properties(r)] AS link ORDER BY r.rank"
    ):
        source, type, target, has = row["link"]
        if type.startswith("TOP_"):
            lists[source].append((target, has["score"], has["csagnn_score"]))
            state.outdated += has["model_version"] != version
        else:
            state.records[(source, type, target), repr(sorted(has.items()))] += 1
    state.lists = dict(lists)
    state.model = hashlib.sha256(registry.files(graph, version).weights).hexdigest() if version else ""
    state.indexes = graph.read("SHOW INDEXES YIELD name, options WHERE name STARTS WITH 'nearhire' RETURN *")
    state.unfinished = len(workspace.unfinished_loads(graph))
    return state


def check_partway(now, before, after):
    keys = [{key for key, _ in state.records} for state in (now, before, after)]
    if lost := keys[1] & keys[2] - keys[0]:
        raise Fault(f"{len(lost)} records were lost, such as {next(iter(lost))}")
    if odd := now.records - (before.records | after.records):
        raise Fault(f"{len(odd)} records are doubled or half written, such as {next(iter(odd))}")
    if now.records not in (before.records, after.records) and not now.unfinished:
        raise Fault("half a load is not reported as unfinished")
    if now.model not in (before.model, after.model):
        raise Fault("the model is neither the old one nor the new")
    for owner in {*now.lists, *before.lists}:
        check_list(owner, now.lists.get(owner, []), [before, after])


def check_list(owner, entries, states):
    """It is one state's list, whole, or lacks only some of the entries that a load is ruling out."""
    known = [state.lists.get(owner, []) for state in states]
    if entries not in known and not any(set(new) < set(entries) < set(old) for old, new in pairwise(known)):
        shares = " and ".join(f"{len(set(entries) & set(one))} of {len(one)}" for one in known)
        raise Fault(f"the list of {owner} is mixed or partial: it has {shares} entries of the whole ones")
