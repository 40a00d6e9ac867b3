"""The contextual social attention network, which scores pairs. Equation numbers are the paper's."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, normalize

from graphdb.schema import JOB, MEMBER, SKILL
from ml.config import CsagnnConfig
from ml.neural.attention import SkillAttention
from ml.neural.device import in_pieces_if_need_be
from ml.neural.sampler import Trees, sample
from ml.neural.scene import JobSide, Scene
from ml.neural.texts import TOKEN_SIZE
from ml.neural.whin import TEXT_SIZE

_SHARPNESS = (3.0, 10.0, 30.0)
_BATCH_PAIRS, _BATCH_JOBS, _BATCH_PROFILES = 2048, 128, 1024
_ONE_JOB_PAIRS = 65_536


class Csagnn(nn.Module):
    def __init__(self, config: CsagnnConfig, whin_size: int) -> None:
        super().__init__()
        self.ranking = config.form == "ranking"
        size = config.size + whin_size
        self.attention = SkillAttention(whin_size, TOKEN_SIZE, config.size, config.heads)
        self.job_text = nn.Linear(TEXT_SIZE, config.size)
        self.own = nn.ModuleList(nn.Linear(size, size) for _ in config.neighbours)
        self.heard = nn.ModuleList(nn.Linear(size, size, bias=False) for _ in config.neighbours)
        inputs = 2 * size
        if self.ranking:
            self.facts = nn.Linear(2, size, bias=False)
            self.forgetting = nn.Parameter(torch.tensor(0.5))
            inputs += size + whin_size + 2 * len(_SHARPNESS)
            self.shortcut = nn.Linear(inputs, 1)
        self.scorer = nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(
        self, scene: Scene, side: JobSide, jobs: Tensor, members: Tensor, first_hop: Tensor | None = None
    ) -> Tensor:
        """[pairs] of logits. `jobs` are places in `side`."""
        trees = sample(scene, side, jobs, members, first_hop)
        initial = self._initial(scene, side, trees)
        states = [embedding(level, initial) for level in trees.levels]
        member = propagate(self.own, self.heard, states, trees.children, trees.weights)
        parts = zip(*(part.split(_BATCH_PAIRS) for part in (jobs, members, member)), strict=True)
        return torch.cat([self._logits(scene, side, *part) for part in parts])

    @torch.no_grad()
    def score(self, scene: Scene, side: JobSide, jobs: np.ndarray, members: np.ndarray) -> np.ndarray:
        """`forward` for any number of pairs, batched by job so that their trees share nodes."""

        def logits(batch: np.ndarray) -> np.ndarray:
            return self(scene, side, *(scene.tensor(a[batch]).long() for a in (jobs, members))).cpu().numpy()

        scores = np.empty(len(jobs), np.float32)
        for batch in _batches(jobs):
            scores[batch] = in_pieces_if_need_be(logits, batch)
        return scores

    @torch.no_grad()
    def token_weights(self, scene: Scene, side: JobSide, job: int, member: int) -> np.ndarray:
        """The share of the job's attention that each of the member's tokens gets."""
        length = scene.profiles.lengths[[member]]
        tokens = scene.profiles.tokens[[member], : int(length)]
        queries = self._queries(scene, side, scene.tensor(np.array([job])))
        return self.attention.weights(*queries, tokens, length)[0].mean(dim=0).cpu().numpy()

    def _logits(self, scene: Scene, side: JobSide, jobs: Tensor, members: Tensor, member: Tensor) -> Tensor:
        job = torch.cat([self.job_text(side.texts[jobs]), side.embeddings[jobs]], dim=1)  # eq. 11
        if not self.ranking:
            return self.scorer(torch.cat([member, job], dim=1))[:, 0]  # eq. 12
        pair = torch.cat([member, job, member * job, self._history(scene, side, jobs, members)], dim=1)
        return (self.scorer(pair) + self.shortcut(pair))[:, 0]

    def _queries(self, scene: Scene, side: JobSide, jobs: Tensor) -> tuple[Tensor, Tensor]:
        """Folded skill queries and their shares. A job with no skills asks with its own embedding."""
        skills = side.skills[jobs]
        stated = skills >= 0
        vectors = side.embeddings[jobs, None].repeat(1, skills.shape[1], 1)
        vectors[stated] = scene.embeddings(SKILL)[skills[stated]]
        asking = stated | ~stated.any(dim=1, keepdim=True)
        return self.attention.fold(vectors), asking / asking.sum(dim=1, keepdim=True)

    def _initial(self, scene: Scene, side: JobSide, trees: Trees) -> Tensor:
        """Eq. 4 and 5: [nodes, size]. Profiles go in order of length, and an empty one gives zeros."""
        jobs, job = trees.jobs.unique(return_inverse=True)
        queries, shares = self._queries(scene, side, jobs)
        lengths, order = scene.profiles.lengths[trees.members].sort(stable=True)
        empty = int((lengths == 0).sum())
        parts = [queries.new_zeros(empty, self.job_text.out_features)]
        for start in range(empty, len(order), _BATCH_PROFILES):
            nodes, length = order[start : start + _BATCH_PROFILES], lengths[start : start + _BATCH_PROFILES]
            tokens = scene.profiles.tokens[:, : int(length[-1])].index_select(0, trees.members[nodes])
            parts.append(
                self.attention(queries.index_select(0, job[nodes]), shares[job[nodes]], tokens, length)
            )
        context = embedding(order.argsort(), torch.cat(parts))
        initial = torch.cat([context, embedding(trees.members, scene.embeddings(MEMBER))], dim=1)
        return initial + self.facts(trees.facts) if self.ranking else initial

    def _history(self, scene: Scene, side: JobSide, jobs: Tensor, members: Tensor) -> Tensor:
        """A second neighbourhood: the member's past jobs, weighted by recency and by likeness to this one."""
        past, years = (table[members] for table in scene.history)
        recency = (past >= 0) * torch.exp(-self.forgetting.abs() * years)
        earlier = embedding(past.clamp(min=0), scene.embeddings(JOB))
        earlier_texts = embedding(past.clamp(min=0), scene.job_texts)
        cosines = torch.stack(
            [_cosines(earlier, side.embeddings[jobs]), _cosines(earlier_texts, side.texts[jobs])], 1
        )
        likeness = torch.exp((cosines[:, :, None] - 1) * cosines.new_tensor(_SHARPNESS)[:, None])
        likeness = likeness.flatten(1, 2) * recency[:, None]
        pooled = (likeness[:, :1] @ earlier)[:, 0] / (likeness[:, 0].sum(dim=1, keepdim=True) + 1e-3)
        return torch.cat([pooled * side.embeddings[jobs], (likeness.sum(dim=2) * 100).log1p()], dim=1)


def propagate(
    owns: nn.ModuleList,
    heards: nn.ModuleList,
    states: list[Tensor],
    children: list[Tensor],
    shares: list[Tensor],
) -> Tensor:
    """Eq. 8 from the leaves to the roots, then eq. 10: the mean of the root's states.

    `states` holds each hop's [nodes, size], and `children` and `shares` each one's [nodes, kept] of the next.
    """
    roots = [states[0]]
    for own, heard in zip(owns, heards, strict=True):
        states = [
            (own(state) + heard(embedding_bag(kept, below, mode="sum", per_sample_weights=share))).relu()
            for state, below, kept, share in zip(states, states[1:], children, shares, strict=False)
        ]
        roots.append(states[0])
    return torch.stack(roots).mean(dim=0)


def _batches(jobs: np.ndarray) -> Iterator[np.ndarray]:
    """Places in `jobs`. A batch has a few whole jobs, or as much of one as memory allows."""
    order, start = np.argsort(jobs, kind="stable"), 0
    ends = np.flatnonzero(np.diff(jobs[order], append=-1)) + 1
    while start < len(order):
        first, fitting = np.searchsorted(ends, [start, start + _BATCH_PAIRS], side="right")
        end = min(ends[np.clip(fitting - 1, first, first + _BATCH_JOBS - 1)], start + _ONE_JOB_PAIRS)
        yield order[start:end]
        start = end


def _cosines(many: Tensor, one: Tensor) -> Tensor:
    return (many @ normalize(one)[:, :, None])[:, :, 0] / many.norm(dim=2).clamp(min=1e-9)
