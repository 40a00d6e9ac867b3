"""The RGCN encoder and link decoder of WHIN pre-training. Equation numbers are the paper's.

No parameter belongs to a node, so the same weights embed any graph.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import linear
from torch_geometric.nn import RGCNConv

from graphdb.schema import NODE_TYPES, RELATIONS, NodeType
from ml.config import WhinConfig
from ml.matrices import flipped, incidence
from ml.neural.hetero import EDGE_TYPES, EdgeType, backward, forward
from ml.neural.messages import Mean
from ml.snapshot import Snapshot

States = dict[str, Tensor]
"""[nodes, size] for each node label."""

TEXT_SIZE = 64
_LABELS = [node.label for node in NODE_TYPES]
INPUT_SIZE = TEXT_SIZE + len(EDGE_TYPES) + len(_LABELS)
_AXES_TEXTS = 40_000
"""Enough of each node type to find the texts' main axes."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """A graph, with all the work done that no weight affects."""

    inputs: States
    means: dict[EdgeType, Mean]
    first: dict[EdgeType, Tensor]
    """The first layer's neighbour means. Its inputs are constant, so they are aggregated once."""

    def around(
        self, seeds: Mapping[str, np.ndarray], layers: int, neighbours: int, rng: np.random.Generator
    ) -> tuple["Prepared", dict[str, np.ndarray]]:
        """The subgraph that embeds `seeds`, and which rows it has, in rising order.

        Later layers hear a sample of each relation's neighbours. The first hears them all, at no cost.
        """
        reached = {label: np.zeros(len(inputs), bool) for label, inputs in self.inputs.items()}
        for label, nodes in seeds.items():
            reached[label][nodes] = True
        frontier, links = {label: np.flatnonzero(mask) for label, mask in reached.items()}, defaultdict(list)
        for _ in range(layers - 1):
            before = {label: mask.copy() for label, mask in reached.items()}
            for edge, mean in self.means.items():
                receivers, senders = mean.some(frontier[edge[2]], neighbours, rng)
                links[edge].append((receivers, senders))
                reached[edge[0]][senders] = True
            frontier = {label: np.flatnonzero(reached[label] > before[label]) for label in reached}

        rows = {label: np.flatnonzero(mask) for label, mask in reached.items()}
        numbers, means = {label: mask.cumsum() - 1 for label, mask in reached.items()}, {}
        for (sender, name, receiver), hops in links.items():
            receivers, senders = np.hstack(hops)
            shape = (len(rows[receiver]), len(rows[sender]))
            part = incidence(numbers[receiver][receivers], numbers[sender][senders], shape)
            means[sender, name, receiver] = Mean(part, self.inputs[receiver].device)
        inputs = {label: _rows(self.inputs[label], rows[label]) for label in rows}
        return Prepared(inputs, means, {e: _rows(mean, rows[e[2]]) for e, mean in self.first.items()}), rows


class Whin(nn.Module):
    centre: Tensor
    axes: Tensor

    def __init__(self, config: WhinConfig, text_width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(text_width))
        self.register_buffer("axes", torch.eye(text_width, TEXT_SIZE))
        sizes = [INPUT_SIZE] + [config.size] * (config.layers - 1)
        self.layers = nn.ModuleList(RGCNConv(size, config.size, len(EDGE_TYPES)) for size in sizes)
        self.relations = nn.Embedding(len(RELATIONS), config.size)
        self.decoder = nn.Sequential(nn.Linear(3 * config.size, 32), nn.ReLU(), nn.Linear(32, 1))

    @staticmethod
    def reading(texts: Mapping[NodeType, np.ndarray], config: WhinConfig, device: torch.device) -> "Whin":
        """Untrained, but with the axes of these texts."""
        every = torch.from_numpy(np.concatenate([x[:: 1 + len(x) // _AXES_TEXTS] for x in texts.values()]))
        whin = Whin(config, every.shape[1])
        whin.fit_text_axes(every)
        return whin.to(device)

    def fit_text_axes(self, texts: Tensor) -> None:
        """Whiten [texts, width] along its main axes. Raw BERT vectors all point much the same way."""
        texts = texts[texts.any(dim=1)].double()
        if len(texts) > 1:
            variances, axes = torch.linalg.eigh(texts.T.cov())
            whitening = (axes / (variances + variances.mean() + 1e-6).sqrt()).flip(1)[:, :TEXT_SIZE]
            self.centre.copy_(texts.mean(dim=0))
            self.axes[:, : whitening.shape[1]] = whitening

    def text(self, vectors: Tensor) -> Tensor:
        """[..., width] to [..., TEXT_SIZE]. The zeros of an empty text stay zeros."""
        vectors = vectors.to(self.centre)
        return (vectors - self.centre) @ self.axes * vectors.any(dim=-1, keepdim=True)

    def prepare(
        self, snapshot: Snapshot, texts: Mapping[NodeType, np.ndarray], dtype: torch.dtype = torch.float32
    ) -> Prepared:
        """The layers work in `dtype`."""
        means, device = {}, self.centre.device
        for relation in RELATIONS:
            outward = snapshot.matrix(relation)
            inward = outward if relation.undirected else flipped(outward)
            means[forward(relation)] = Mean(inward, device, outward)
            if not relation.undirected:
                means[backward(relation)] = Mean(outward, device, inward)
        inputs = {n.label: self._inputs(n.label, torch.from_numpy(texts[n]), means).to(dtype) for n in texts}
        return Prepared(inputs, means, _aggregate(means, inputs))

    def forward(self, graph: Prepared) -> list[States]:
        """The inputs, then the states after each layer. The last are the embeddings."""
        states = [graph.inputs]
        for layer in range(len(self.layers)):
            heard = _aggregate(graph.means, states[-1]) if layer else graph.first
            states.append({label: self._layer(layer, label, states[-1][label], heard) for label in _LABELS})
        return states

    def embed_outside(
        self, label: str, texts: Tensor, links: Mapping[EdgeType, sparse.csr_array], states: list[States]
    ) -> Tensor:
        """Embed nodes that hear from a graph's nodes over `links`, leaving their states as they are."""
        means = {edge_type: Mean(matrix, self.centre.device) for edge_type, matrix in links.items()}
        own = self._inputs(label, texts, means)
        for layer in range(len(self.layers)):
            own = self._layer(layer, label, own, _aggregate(means, states[layer]))
        return own

    def link_logits(self, sources: Tensor, relation: int, targets: Tensor) -> Tensor:
        """Eq. 2, plus a dot product, so that closeness means something outside the decoder too.

        The ends broadcast. The decoder's first layer takes its three parts apart, so that none is repeated.
        """
        parts = sources, self.relations.weight[relation], targets
        weight, bias = self.decoder[0].parameters()
        source, kind, target = map(linear, parts, weight.chunk(3, dim=1))
        decoded = self.decoder[1:](source + (kind + bias) + target).squeeze(-1)
        return decoded + (sources * targets).sum(dim=-1) / sources.shape[-1] ** 0.5

    def _inputs(self, label: str, texts: Tensor, means: Mapping[EdgeType, Mean]) -> Tensor:
        """Text, then degrees (which averaging over neighbours would lose), then the node's type."""
        facts = self.centre.new_zeros(len(texts), len(EDGE_TYPES) + len(_LABELS))
        for edge_type, mean in means.items():
            if edge_type[2] == label:
                facts[:, EDGE_TYPES.index(edge_type)] = mean.degree.log1p() / 2
        facts[:, len(EDGE_TYPES) + _LABELS.index(label)] = 1
        return torch.cat([self.text(texts), facts], dim=1)

    def _layer(self, number: int, label: str, own: Tensor, heard: Mapping[EdgeType, Tensor]) -> Tensor:
        """Eq. 1 for one node type, on `RGCNConv`'s parameters. The last layer has no activation."""
        conv: RGCNConv = self.layers[number]
        bias, root, weights = (part.to(own.dtype) for part in (conv.bias, conv.root, conv.weight))
        state = torch.addmm(bias, own, root)
        for edge_type, mean in heard.items():
            if edge_type[2] == label:
                state = state.addmm_(mean, weights[EDGE_TYPES.index(edge_type)])
        return state.relu_() if number < len(self.layers) - 1 else state


def _aggregate(means: Mapping[EdgeType, Mean], states: States) -> dict[EdgeType, Tensor]:
    return {edge: mean(states[edge[0]]) for edge, mean in means.items() if mean.links.nnz}


def _rows(table: Tensor, rows: np.ndarray) -> Tensor:
    return table.index_select(0, torch.from_numpy(rows).to(table.device))
