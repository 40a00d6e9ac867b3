"""Parts of a snapshot: the paper's sampled subgraphs, and the graph that some of the nodes induce."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from graphdb.schema import APPLIED_TO, JOB, MEMBER, NODE_TYPES, RELATIONS, NodeType
from ml.matrices import flipped, padded
from ml.snapshot import Snapshot

Nodes = Mapping[NodeType, np.ndarray]
"""A mask of rows for each node type."""

_PAIRS = 1024


def induced(snapshot: Snapshot, kept: Nodes) -> Snapshot:
    """These nodes, numbered anew, and every link between them."""
    rows = {node: mask.cumsum() - 1 for node, mask in kept.items()}
    stated = {}
    for relation, links in snapshot.stated.items():
        links = links[kept[relation.source][links["source"]] & kept[relation.target][links["target"]]]
        stated[relation] = links.assign(
            source=rows[relation.source][links["source"]], target=rows[relation.target][links["target"]]
        )
    return Snapshot({node: snapshot.nodes[node][kept[node]].reset_index(drop=True) for node in kept}, stated)


def around_applications(
    snapshot: Snapshot, hops: Sequence[int], rng: np.random.Generator, pairs: int = _PAIRS
) -> Nodes:
    """Where random applications lead, if each hop takes this many neighbours by each relation.

    With no application to start from, it is every node.
    """
    applications = snapshot.links(APPLIED_TO)
    start = applications.iloc[rng.permutation(len(applications))[:pairs]]
    reached = {node: np.full(snapshot.count(node), start.empty) for node in NODE_TYPES}
    reached[MEMBER][start["source"]] = reached[JOB][start["target"]] = True
    ways = [(r.source, snapshot.matrix(r), r.target) for r in RELATIONS]
    ways += [(r.target, flipped(snapshot.matrix(r)), r.source) for r in RELATIONS if not r.undirected]
    frontier = reached
    for count in hops:
        grown = {node: mask.copy() for node, mask in reached.items()}
        for source, links, target in ways:
            drawn = some_neighbours(links[frontier[source]], count, rng)
            grown[target][drawn[drawn >= 0]] = True
        frontier, reached = {node: grown[node] & ~reached[node] for node in grown}, grown
    return reached


def some_neighbours(links: sparse.csr_array, count: int, rng: np.random.Generator) -> np.ndarray:
    """[rows, at most `count`]: random columns of each row, then -1."""
    return padded(sparse.csr_array((rng.random(links.nnz), links.indices, links.indptr), links.shape), count)
