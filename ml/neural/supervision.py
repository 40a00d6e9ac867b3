"""Training CSAGNN on episodes, against sampled negatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from graphdb.schema import APPLIED_TO, DECLINED, MEMBER
from ml.config import Schedule
from ml.episodes import Episode
from ml.matrices import flipped
from ml.neural.csagnn import Csagnn
from ml.neural.loop import fit
from ml.neural.scene import Scene

_POSITIVES, _NEGATIVES = 64, 7
_VALIDATION_BATCHES = 12
_HARDNESS = 8.0


@dataclass(frozen=True, eq=False)
class Batch:
    """[2 * positives, 1 + negatives] each: lists of members for a job, then of jobs for a member.

    The true pair is first in its list.
    """

    jobs: Tensor
    members: Tensor
    offsets: Tensor
    """Added to the logits, so that a negative which is drawn often is not punished for it."""


class Lesson:
    """An episode, ready to draw batches from."""

    def __init__(self, episode: Episode, scene: Scene) -> None:
        self.scene = scene
        self.side = scene.job_side(episode.context.jobs(episode.jobs))
        targets = episode.targets[:, episode.jobs]
        self._members, self._jobs = targets.nonzero()
        # For lists of jobs, [members, jobs]; and the same flipped for lists of members.
        applied = targets + episode.context.matrix(APPLIED_TO)[:, episode.jobs]
        declined = episode.context.matrix(DECLINED)[:, episode.jobs]
        members = functional.normalize(scene.embeddings(MEMBER))
        jobs = functional.normalize(self.side.embeddings)
        self._job_negatives = _Negatives(members, jobs, applied, declined)
        self._member_negatives = _Negatives(jobs, members, flipped(applied), flipped(declined))

    def batch(self, rng: np.random.Generator) -> Batch:
        chosen = rng.choice(len(self._jobs), min(_POSITIVES, len(self._jobs)), replace=False)
        member, job = self._members[chosen], self._jobs[chosen]
        members, member_offsets = self._member_negatives.draw(job, member)
        jobs, job_offsets = self._job_negatives.draw(member, job)
        return Batch(
            torch.cat([jobs[:, :1].expand_as(members), jobs]),
            torch.cat([members, members[:, :1].expand_as(jobs)]),
            torch.cat([member_offsets, job_offsets]),
        )

    def loss(self, model: Csagnn, batch: Batch) -> Tensor:
        logits = model(self.scene, self.side, batch.jobs.flatten(), batch.members.flatten()).view_as(
            batch.jobs
        )
        if model.ranking:
            return -(logits + batch.offsets).log_softmax(dim=1)[:, 0].mean()
        labels = (torch.arange(logits.shape[1], device=logits.device) == 0).expand_as(logits)
        return functional.binary_cross_entropy_with_logits(logits, labels.float())  # eq. 13


class _Negatives:
    """Draws from a mix of any target, popular ones, ones that WHIN finds close, and ones that declined."""

    def __init__(
        self, queries: Tensor, targets: Tensor, applied: sparse.csr_array, declined: sparse.csr_array
    ) -> None:
        self._queries, self._targets, self._applied, self._declined = queries, targets, applied, declined
        self._prior = 1 / len(targets) + targets.new_tensor(applied.sum(axis=0) / applied.nnz)

    def draw(self, queries: np.ndarray, true: np.ndarray) -> tuple[Tensor, Tensor]:
        """[queries, 1 + negatives] of targets, and their offsets."""
        device = self._targets.device
        chance = (self._queries[queries] @ self._targets.T * _HARDNESS).softmax(dim=1).add_(self._prior)
        chance[self._declined[queries].nonzero()] += 0.1
        chance[self._applied[queries].nonzero()] = 0
        running = chance.cumsum(dim=1)
        total = running[:, -1:]
        drawn = torch.searchsorted(
            running, torch.rand(len(queries), _NEGATIVES).to(device) * total, right=True
        )
        drawn = drawn.clamp(max=len(self._targets) - 1)
        share = chance.gather(1, drawn) / total
        offsets = torch.where(share > 0, -(share * len(self._targets)).log(), -1e4)  # -1e4: nothing to draw
        return torch.cat([torch.tensor(true, device=device)[:, None], drawn], 1), functional.pad(
            offsets, (1, 0)
        )


def teach(
    model: Csagnn,
    lessons: Sequence[Lesson],
    validation: Lesson,
    schedule: Schedule,
    rng: np.random.Generator,
    title: str,
) -> float:
    """Returns the validation loss."""
    held_out = [validation.batch(rng) for _ in range(_VALIDATION_BATCHES)]

    def losses() -> Iterator[Tensor]:
        return (lesson.loss(model, lesson.batch(rng)) for lesson in cycle(lessons))

    def validation_loss() -> float:
        return float(np.mean([validation.loss(model, batch).item() for batch in held_out]))

    return fit(model, losses, validation_loss, schedule, title)
