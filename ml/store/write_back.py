"""Writing to Neo4j those embeddings and lists that differ from what it holds."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from graphdb import embeddings, lists
from graphdb.connection import Row
from graphdb.lease import Lease
from graphdb.progress import step
from graphdb.schema import JOB, NODE_TYPES, STORED_LISTS, Relation
from ml.matcher import Matcher
from ml.matrices import drifted
from ml.renewal.scoring import Scoring

_ENTRIES = 5_000
_VECTORS = 100_000
"""In one transaction, so that up to this many nodes of a type change from one model to the next at once."""

Entries = list[list]
"""`[target id, score, CSAGNN score]` for each place."""


def write_embeddings(lease: Lease, matcher: Matcher, version: str, tolerance: float) -> int:
    """Returns how many were written."""
    graph, written = lease.graph, 0
    with step("Writing the embeddings", sum(map(matcher.snapshot.count, NODE_TYPES))) as advance:
        for node in NODE_TYPES:
            ids, vectors = matcher.snapshot.nodes[node]["id"], matcher.scene.embeddings(node).cpu().numpy()
            due = np.ones(len(ids), bool)
            for page in embeddings.stored(graph, node, ids.tolist(), version):
                old = np.array(page["vectors"], np.float32)
                due[page["rows"]] = drifted(old, vectors[page["rows"]], tolerance)
            embeddings.drop_index_unless(graph, node, vectors.shape[1])
            rows = np.flatnonzero(due)
            for start in range(0, len(rows), _VECTORS):
                batch = rows[start : start + _VECTORS]
                embeddings.write(lease, node, ids.iloc[batch].tolist(), vectors[batch].tolist(), version)
            embeddings.create_index(graph, node, vectors.shape[1])
            written += len(rows)
            advance(len(ids))
    return written


def write_lists(lease: Lease, scoring: Scoring, version: str) -> int:
    """Returns how many were written, or removed."""
    written = 0
    for relation in STORED_LISTS:
        with step(f"Comparing the lists for {relation.source.label.lower()}s"):
            due = dict(_by_owner(scoring.lists.get(relation.source), relation))
            for stored in lists.every(lease.graph, relation, version):
                if _will_do(stored, *due.setdefault(stored["owner"], (0, [])), scoring.tolerance):
                    del due[stored["owner"]]
        owners = [(id, *own) for id, own in due.items()]
        size = max(1, _ENTRIES // max([1, *(len(entries) for *_, entries in owners)]))
        with step(f"Writing the lists for {relation.source.label.lower()}s", len(owners)) as advance:
            for start in range(0, len(owners), size):
                lists.replace(lease, relation, owners[start : start + size], version)
                advance(len(owners[start : start + size]))
        written += len(owners)
    return written


def _will_do(stored: Row, too_far: int, entries: Entries, tolerance: float) -> bool:
    """Whether a stored list has the same entries, with scores close enough. With no tolerance, none will."""
    scores = dict(zip(stored["targets"], stored["scores"], strict=False))
    return (
        tolerance > 0
        and stored["own"]
        and len(stored["targets"]) == len(entries)
        and abs(stored["too_far"] - too_far) <= tolerance * too_far
        and all(abs(scores.get(target, np.inf) - score) <= tolerance for target, score, _ in entries)
    )


def _by_owner(frame: pd.DataFrame | None, relation: Relation) -> Iterator[tuple[str, tuple[int, Entries]]]:
    """For each owner's id, how many were too far, and the entries."""
    if frame is not None:
        owner, target = ("job_id", "member_id") if relation.source == JOB else ("member_id", "job_id")
        rows = frame[[owner, "too_far", target, "score", "csagnn_score"]].to_numpy(object).tolist()
        for (id, too_far), own in groupby(rows, itemgetter(0, 1)):
            yield id, (too_far, [row[2:] for row in own])
