"""The RGCN encoder and link decoder of WHIN pre-training. Equation numbers are the paper's.

No parameter belongs to a node, so the same weights embed any graph.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch_geometric.data import HeteroData
from torch_geometric.nn import RGCNConv

from graphdb.schema import NODE_TYPES, RELATIONS, NodeType
from ml.config import WhinConfig
from ml.matrices import damped, flipped, incidence
from ml.neural.hetero import EDGE_TYPES, EdgeType

States = dict[str, Tensor]
"""[nodes, size] for each node label."""

TEXT_SIZE = 64
_LABELS = [node.label for node in NODE_TYPES]
INPUT_SIZE = TEXT_SIZE + len(EDGE_TYPES) + len(_LABELS)


class Mean:
    """Averages over neighbours. The transpose is kept too, or every backward pass would sort the edges."""

    def __init__(self, neighbours: sparse.csr_array, device: torch.device) -> None:
        """`neighbours` is [receivers, senders]."""
        self.degree = torch.from_numpy(np.diff(neighbours.indptr)).to(device)
        shares = damped(neighbours, rows=1)
        self.matrix, self.transpose = csr_tensor(shares, device), csr_tensor(flipped(shares), device)

    def __call__(self, senders: Tensor) -> Tensor:
        return _Product.apply(senders, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, senders: Tensor, mean: Mean) -> Tensor:
        context.mean = mean
        return mean.matrix @ senders

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.mean.transpose @ gradient.contiguous(), None


def csr_tensor(matrix: sparse.csr_array, device: torch.device) -> Tensor:
    matrix.sort_indices()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # CSR support is "in beta"
        starts, columns, values = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
        return torch.sparse_csr_tensor(starts, columns, values, matrix.shape, device=device)


@dataclass(frozen=True, eq=False)
class Prepared:
    """A graph, with all the work done that no weight affects."""

    inputs: States
    means: dict[EdgeType, Mean]
    first: dict[EdgeType, Tensor]
    """The first layer's neighbour means. Its inputs are constant, so they are aggregated once."""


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
        every = torch.from_numpy(np.concatenate(list(texts.values())))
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

    def prepare(self, data: HeteroData) -> Prepared:
        means = {}
        for edge_type in EDGE_TYPES:
            senders, receivers = data[edge_type].edge_index.numpy()
            shape = (data[edge_type[2]].num_nodes, data[edge_type[0]].num_nodes)
            means[edge_type] = Mean(incidence(receivers, senders, shape), self.centre.device)
        inputs = {label: self._inputs(label, data[label].x, means) for label in _LABELS}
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
        """Eq. 2, plus a dot product, so that closeness means something outside the decoder too."""
        kind = self.relations.weight[relation].expand_as(sources)
        decoded = self.decoder(torch.cat([sources, kind, targets], dim=-1)).squeeze(-1)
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
        state = torch.addmm(conv.bias, own, conv.root)
        for edge_type, mean in heard.items():
            if edge_type[2] == label:
                state = state.addmm_(mean, conv.weight[EDGE_TYPES.index(edge_type)])
        return state.relu() if number < len(self.layers) - 1 else state


def _aggregate(means: Mapping[EdgeType, Mean], states: States) -> dict[EdgeType, Tensor]:
    return {edge: mean(states[edge[0]]) for edge, mean in means.items() if mean.matrix.values().numel()}
