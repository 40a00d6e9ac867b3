"""The end-to-end graph baselines: HAN (Wang and others, 2019) and HGT (Hu and others, 2020).

They start from WHIN's inputs, and hear from a sample of each node's neighbours by each relation.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import HANConv, HGTConv

from graphdb.schema import JOB, MEMBER, NODE_TYPES
from ml.matrices import incidence
from ml.neural.hetero import EDGE_TYPES, EdgeType, hetero_data
from ml.neural.subgraphs import some_neighbours
from ml.neural.whin import INPUT_SIZE, States
from ml.recommenders.networks import PRIOR_LOGIT, learn, reader
from ml.recommenders.options import HEADS, GraphOptions
from ml.recommenders.protocol import Recommender
from ml.recommenders.study import Study
from ml.recommenders.towers import Towers
from ml.snapshot import Jobs, Snapshot

_LABELS = [node.label for node in NODE_TYPES]
_MATCHED = (MEMBER.label, JOB.label)


@dataclass(frozen=True, eq=False)
class _Graph:
    inputs: States
    edges: dict[EdgeType, Tensor]
    """[2, edges] for each type that has any."""
    jobs: Tensor
    """The rows of the jobs being ranked."""


class _Heterogeneous(Towers[_Graph]):
    def __init__(self, layer: type[HANConv | HGTConv], study: Study, options: GraphOptions) -> None:
        super().__init__()
        self._study, self._neighbours, size = study, options.neighbours, options.size
        self.inputs = nn.ModuleDict({label: nn.Linear(INPUT_SIZE, size) for label in _LABELS})
        self.layers = nn.ModuleList(
            layer(size, size, metadata=(_LABELS, EDGE_TYPES), heads=HEADS) for _ in range(options.layers)
        )
        self.member, self.job = nn.Linear(size, size), nn.Linear(size, size)
        self.offset = nn.Parameter(torch.tensor(PRIOR_LOGIT))

    def view(self, snapshot: Snapshot, jobs: Jobs) -> _Graph:
        material, rng = self._study.material, self._study.rng()
        data, edges = hetero_data(snapshot, material.texts.means), {}
        for edge_type in EDGE_TYPES:
            senders, receivers = data[edge_type].edge_index.numpy()
            if len(senders):
                links = incidence(receivers, senders, (receivers.max() + 1, senders.max() + 1))
                heard = some_neighbours(links, self._neighbours, rng)
                kept = np.stack([heard[heard >= 0], np.nonzero(heard >= 0)[0]])
                edges[edge_type] = torch.tensor(kept, device=material.device)
        inputs = self._study.once(reader).prepare(snapshot, material.texts.means).inputs
        return _Graph(inputs, edges, torch.tensor(jobs.rows, device=material.device))

    def encode(self, view: _Graph, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        """Each layer adds to a node's state, since HAN by itself would forget the node's own text."""
        states = {label: self.inputs[label](inputs) for label, inputs in view.inputs.items()}
        for layer in self.layers:
            last = layer is self.layers[-1]
            edges = {kind: links for kind, links in view.edges.items() if not last or kind[2] in _MATCHED}
            heard = layer(states, edges) if edges else {}
            states = {
                label: state if heard.get(label) is None else state + heard[label]
                for label, state in states.items()
            }
        return self.member(states[MEMBER.label][members]), self.job(states[JOB.label][view.jobs[jobs]])

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        return super().match(members, jobs) + self.offset


def _fit(layer: type[HANConv | HGTConv], study: Study, options: GraphOptions) -> Recommender:
    return learn(_Heterogeneous(layer, study, options), study, options)


han = partial(_fit, HANConv)
hgt = partial(_fit, HGTConv)
