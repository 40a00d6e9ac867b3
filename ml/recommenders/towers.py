"""Networks that encode a member and a job apart, so that ranking encodes each node once."""

import numpy as np
import torch
from torch import Tensor, nn

from graphdb.schema import MEMBER
from ml.pool import Pool
from ml.recommenders.networks import Network, View
from ml.recommenders.protocol import Pairwise, Scores

_HIDDEN = 64


class Towers(Network[View]):
    def encode(self, view: View, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        """[members, ...] and [jobs, ...]"""
        raise NotImplementedError

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        """Logits from encodings, whose leading axes broadcast. By default, a dot product."""
        return torch.einsum("...d,...d->...", members, jobs)

    def forward(self, view: View, members: Tensor, jobs: Tensor) -> Tensor:
        return self.match(*self.encode_pairs(view, members, jobs))

    def encode_pairs(self, view: View, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        """[pairs, ...] twice."""
        (members, member), (jobs, job) = members.unique(return_inverse=True), jobs.unique(return_inverse=True)
        members, jobs = self.encode(view, members, jobs)
        return members.index_select(0, member), jobs.index_select(0, job)

    @torch.no_grad()
    def scores(self, view: View, pool: Pool) -> Scores:
        device, counts = next(self.parameters()).device, (pool.snapshot.count(MEMBER), len(pool.jobs))
        members, jobs = self.encode(view, *(torch.arange(count, device=device) for count in counts))

        @torch.no_grad()
        def score(member: np.ndarray, job: np.ndarray) -> np.ndarray:
            return self.match(members[torch.tensor(member)], jobs[torch.tensor(job)]).cpu().numpy()

        return Pairwise(pool, score)


class PairMlp(nn.Module):
    """Eq. 12's MLP on two vectors end to end. Its first layer is split, so it runs once for each node."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.member, self.job = nn.Linear(size, _HIDDEN), nn.Linear(size, _HIDDEN, bias=False)
        self.out = nn.Linear(_HIDDEN, 1)

    def forward(self, members: Tensor, jobs: Tensor) -> Tensor:
        """From what `member` and `job` give."""
        return self.out((members + jobs).relu_())[..., 0]
