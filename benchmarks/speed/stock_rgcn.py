"""The stock recipe for pre-training: PyG's neighbour sampler and `RGCNConv`.

`python stock_rgcn.py TASK RECIPE SECONDS` runs where pyg-lib is installed, so it imports nothing of nearhire.
TASK holds the inputs, training links and validation links that nearhire gets. Progress is printed as JSON.
"""

import json
import sys
import time

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import nn
from torch_geometric.data import HeteroData
from torch_geometric.nn import RGCNConv
from torch_geometric.sampler import NeighborSampler

RECIPES = {
    "paper": {"hops": [5, 5, 5], "induced": True, "links": 2048},
    "fastest": {"hops": [2], "induced": True, "links": 128},
}
"""`links` are per relation and step. The paper's sample is most of the graph however few there are.

`fastest` learned quickest of nine, with 32 to 256 links, one or two hops of 1 to 10, induced or directional.
"""
SIZE, HIDDEN_SHARE, CHECKS = 32, 0.2, 4


class Model(nn.Module):
    def __init__(self, inputs, edge_types, relations):
        super().__init__()
        self.first, self.second = RGCNConv(inputs, SIZE, edge_types), RGCNConv(SIZE, SIZE, edge_types)
        self.relations = nn.Embedding(relations, SIZE)
        self.decoder = nn.Sequential(nn.Linear(3 * SIZE, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, data, batch):
        """[3, links]: the logits of each true link and its two corruptions."""
        graph = data.to_homogeneous()
        edges = graph.edge_index, graph.edge_type
        states = self.second(self.first(graph.x, *edges).relu(), *edges)
        states = dict(
            zip(data.node_types, states.split([s.num_nodes for s in data.node_stores]), strict=True)
        )
        logits = []
        for number, ((source, _, target), nodes) in enumerate(batch.items()):
            targets = states[target][nodes[1:]]
            sources, kind = states[source][nodes[0]].expand_as(targets), self.relations.weight[number]
            decoded = self.decoder(torch.cat([sources, kind.expand_as(targets), targets], dim=-1))[..., 0]
            logits.append(decoded + (sources * targets).sum(dim=-1) / SIZE**0.5)
        return torch.cat(logits, dim=1)


def graph_of(features, links):
    data = HeteroData({label: {"x": x} for label, x in features.items()})
    for (source, name, target), edges in links.items():
        if source == target:
            data[source, name, target].edge_index = torch.cat([edges, edges.flip(0)], dim=1)
        else:
            data[source, name, target].edge_index = edges
            data[target, f"rev_{name}", source].edge_index = edges.flip(0)
    return data


def sampled(data, sampler, batch, induced):
    """The subgraph around the batch's nodes, and the batch in its numbers."""
    seeds = {}
    for (source, _, target), nodes in batch.items():
        seeds.setdefault(source, []).append(nodes[0])
        seeds.setdefault(target, []).append(nodes[1:].flatten())
    seeds = {label: torch.cat(parts).unique() for label, parts in seeds.items()}
    found = sampler._sample(seeds)  # the public loaders take one type of seed at a time
    if induced:
        part = data.subgraph(found.node)
    else:
        part = HeteroData({label: {"x": data[label].x[found.node[label]]} for label in data.node_types})
        for edge_type in data.edge_types:
            part[edge_type].edge_index = torch.stack([found.row[edge_type], found.col[edge_type]])
    return part, {
        key: torch.cat([torch.searchsorted(seeds[key[0]], n[:1]), torch.searchsorted(seeds[key[2]], n[1:])])
        for key, n in batch.items()
    }


def batch_of(hidden, features, size):
    batch = {}
    for key, edges in hidden.items():
        source, target = edges[:, torch.randint(edges.shape[1], (size,))]
        random = torch.randint(len(features[key[2]]), (size,))
        batch[key] = torch.stack([source, target, random, target[torch.randperm(size)]])
    return batch


def main(task, recipe, seconds):
    torch.manual_seed(0)
    arrays = {tuple(name.split()): torch.from_numpy(array) for name, array in np.load(task).items()}
    features = {key[1]: array for key, array in arrays.items() if key[0] == "x"}
    links, held_out = (
        {key[1:]: a for key, a in arrays.items() if key[0] == kind} for kind in ("links", "held")
    )
    started = time.perf_counter()
    hide = {key: torch.rand(edges.shape[1]) < HIDDEN_SHARE for key, edges in links.items()}
    hidden = {key: edges[:, hide[key]] for key, edges in links.items()}
    data = graph_of(features, {key: edges[:, ~hide[key]] for key, edges in links.items()})
    sampler = NeighborSampler(data, recipe["hops"])
    model = Model(features["Member"].shape[1], len(data.edge_types), len(links))
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    checkpoints, steps = [], 0
    while len(checkpoints) < CHECKS:
        logits = model(
            *sampled(data, sampler, batch_of(hidden, features, recipe["links"]), recipe["induced"])
        )
        labels = torch.tensor([[1.0], [0.0], [0.0]]).expand_as(logits)
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        steps, spent = steps + 1, time.perf_counter() - started
        if spent > seconds / 2 ** (CHECKS - 1 - len(checkpoints)):
            checkpoints.append((spent, steps, {k: v.clone() for k, v in model.state_dict().items()}))
    print("trained", flush=True)

    whole = graph_of(features, links)
    for spent, steps, weights in checkpoints:
        model.load_state_dict(weights)
        with torch.no_grad():
            true, random, _ = model(whole, held_out).numpy()
        auc = roc_auc_score(np.repeat([1, 0], len(true)), np.r_[true, random])
        print(json.dumps({"seconds": spent, "steps": steps, "auc": auc}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], RECIPES[sys.argv[2]], float(sys.argv[3]))
