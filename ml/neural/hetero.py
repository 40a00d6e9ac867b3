"""A snapshot as PyG `HeteroData`: the workplace heterogeneous information network (WHIN)."""

from collections.abc import Mapping

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphdb.schema import NODE_TYPES, RELATIONS, NodeType, Relation
from ml.snapshot import Snapshot

EdgeType = tuple[str, str, str]


def forward(relation: Relation) -> EdgeType:
    return relation.source.label, relation.type, relation.target.label


def backward(relation: Relation) -> EdgeType:
    return relation.target.label, f"rev_{relation.type}", relation.source.label


EDGE_TYPES = (*map(forward, RELATIONS), *(backward(r) for r in RELATIONS if not r.undirected))
"""The nine relations in both directions. An undirected one is its own reverse."""


def hetero_data(snapshot: Snapshot, features: Mapping[NodeType, np.ndarray]) -> HeteroData:
    """Each node type has `x` and `id`. Declines are labels rather than links, and are left out."""
    data = HeteroData()
    for node in NODE_TYPES:
        data[node.label].x = torch.from_numpy(features[node])
        data[node.label].id = snapshot.nodes[node]["id"].to_numpy()
    for relation in RELATIONS:
        edges = torch.from_numpy(np.stack(snapshot.matrix(relation).tocoo().coords)).long()
        data[forward(relation)].edge_index = edges
        if not relation.undirected:
            data[backward(relation)].edge_index = edges.flip(0)
    return data
