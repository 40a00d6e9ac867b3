"""From a trained model to Neo4j: an embedding on every node, and the two stored lists."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

import pandas as pd

from graphdb import publishing
from graphdb.connection import Graph
from graphdb.progress import step
from graphdb.schema import JOB, NODE_TYPES, TOP_CANDIDATE, TOP_JOB, Relation
from ml.matcher import Matcher

_BATCH = 5_000


def write_back(graph: Graph, matcher: Matcher, version: str) -> None:
    """Everything is worked out before the first write, so a failure in scoring leaves the graph as it was."""
    config = matcher.material.config
    lengths = {TOP_CANDIDATE: config.stored_candidates, TOP_JOB: config.stored_jobs}
    lists = {r: _by_owner(matcher.ranking(r.source).lists(top), r) for r, top in lengths.items()}
    _write_embeddings(graph, matcher, version)
    with step("Writing the lists", sum(map(len, lists.values()))) as advance:
        for relation, new in lists.items():
            for id in publishing.list_owners(graph, relation):
                new.setdefault(id, (0, []))
            owners = [(id, *own) for id, own in new.items()]
            for start in range(0, len(owners), size := max(1, _BATCH // lengths[relation])):
                publishing.replace_lists(graph, relation, owners[start : start + size], version)
                advance(len(owners[start : start + size]))
    with step("Indexing the embeddings"):
        publishing.await_vector_indexes(graph)


def _write_embeddings(graph: Graph, matcher: Matcher, version: str) -> None:
    with step("Writing the embeddings", sum(map(matcher.snapshot.count, NODE_TYPES))) as advance:
        for node in NODE_TYPES:
            ids, vectors = matcher.snapshot.nodes[node]["id"].tolist(), matcher.scene.embeddings(node).cpu()
            publishing.prepare_vector_index(graph, node, vectors.shape[1])
            for start in range(0, len(ids), _BATCH):
                batch = slice(start, start + _BATCH)
                publishing.write_embeddings(graph, node, ids[batch], vectors[batch].tolist(), version)
                advance(len(ids[batch]))
            publishing.create_vector_index(graph, node, vectors.shape[1])


def _by_owner(
    frames: Iterable[pd.DataFrame], relation: Relation
) -> dict[str, tuple[int, list[list[object]]]]:
    """For each owner's id, how many were too far, and the entries."""
    owner, target = ("job_id", "member_id") if relation.source == JOB else ("member_id", "job_id")
    columns = [owner, "too_far", target, "score", "csagnn_score"]
    rows = (row for frame in frames for row in frame[columns].to_numpy(object).tolist())
    return {id: (too_far, [row[2:] for row in own]) for (id, too_far), own in groupby(rows, itemgetter(0, 1))}
