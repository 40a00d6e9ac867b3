"""From a trained model to Neo4j: an embedding on every node, and the two stored lists."""

from itertools import groupby, islice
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
    lists = {relation: list(matcher.ranking(relation.source).lists(top)) for relation, top in lengths.items()}
    _write_embeddings(graph, matcher, version)
    with step(
        "Writing the lists", sum(len(frame) for frames in lists.values() for frame in frames)
    ) as advance:
        for relation, frames in lists.items():
            entries = (entry for frame in frames for entry in _as_lists(frame, relation))
            while batch := list(islice(entries, max(1, _BATCH // lengths[relation]))):
                publishing.replace_lists(graph, relation, batch, version)
                advance(sum(len(entry[2]) for entry in batch))
            publishing.drop_older_lists(graph, relation, version)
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


def _as_lists(frame: pd.DataFrame, relation: Relation) -> list[tuple[str, int, list[list[object]]]]:
    owner, target = ("job_id", "member_id") if relation.source == JOB else ("member_id", "job_id")
    rows = frame[[owner, "too_far", target, "score", "csagnn_score"]].to_numpy(object).tolist()
    lists = groupby(rows, itemgetter(0, 1))
    return [(id, too_far, [row[2:] for row in entries]) for (id, too_far), entries in lists]
