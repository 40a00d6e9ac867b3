"""What the first paper's networks share: the same episodes, the same negatives and the same loss."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from graphdb.schema import APPLIED_TO, DECLINED, MEMBER
from ml.config import WhinConfig
from ml.episodes import Episode, episodes, folds
from ml.neural.loop import fit
from ml.neural.whin import Whin
from ml.pool import Pool
from ml.recommenders.options import NetworkOptions
from ml.recommenders.protocol import Recommender, Scores
from ml.recommenders.study import CannotRun, Study
from ml.snapshot import Jobs, Snapshot

View = TypeVar("View")

MIN_APPLICATIONS = 20
PRIOR_LOGIT = -1.4
"""One pair in five is an application."""
_EPISODES = 8
_VALIDATION_APPLICATIONS = 1024


@dataclass(frozen=True, eq=False)
class Labelled:
    """[pairs] each. `jobs` are places among an episode's jobs."""

    members: Tensor
    jobs: Tensor
    labels: Tensor


class Network(nn.Module, Generic[View]):
    def view(self, snapshot: Snapshot, jobs: Jobs) -> View:
        """A graph as the network reads it, with all the work done that no weight affects."""
        raise NotImplementedError

    def forward(self, view: View, members: Tensor, jobs: Tensor) -> Tensor:
        """[pairs] of logits."""
        raise NotImplementedError

    def scores(self, view: View, pool: Pool) -> Scores:
        raise NotImplementedError

    def loss(self, view: View, pairs: Labelled) -> Tensor:
        """Eq. 13."""
        return binary_cross_entropy_with_logits(self(view, pairs.members, pairs.jobs), pairs.labels)


def learn(network: Network[View], study: Study, options: NetworkOptions) -> Recommender:
    rng, device = study.rng(), study.material.device
    network.to(device)
    (check, validation), *lessons = [
        (network.view(episode.context, episode.context.jobs(episode.jobs)), _Examples(episode, device))
        for episode in study.once(syllabus)
    ]
    held_out = validation.draw(_VALIDATION_APPLICATIONS, rng)
    turns = cycle(lessons)

    def losses() -> Iterator[Tensor]:
        return (network.loss(view, examples.draw(options.batch, rng)) for view, examples in turns)

    fit(network, losses, lambda: network.loss(check, held_out).item(), options, "Training")
    return lambda pool: network.scores(network.view(study.snapshot, pool.jobs), pool)


def syllabus(study: Study) -> list[Episode]:
    """The validation episode, then those to train on. A protocol's own validation part calls for folds."""
    study.require_applications(MIN_APPLICATIONS)
    rng = study.rng()
    held_out = study.validation or episodes(study.snapshot, 1, rng)[0]
    if not (training := (folds if study.validation else episodes)(held_out.context, _EPISODES, rng)):
        raise CannotRun("It needs applications to more jobs, so that some can be held out.")
    return [held_out, *training]


def reader(study: Study) -> Whin:
    """An untrained WHIN, for the inputs that it makes: BERT's vectors, whitened, and degrees."""
    return Whin.reading(study.material.texts.means, WhinConfig(), study.material.device)


class _Examples:
    def __init__(self, episode: Episode, device: torch.device) -> None:
        targets, self._device = episode.targets[:, episode.jobs], device
        self._applied = targets + episode.context.matrix(APPLIED_TO)[:, episode.jobs]
        self._positives = np.stack(targets.nonzero())
        self._declines = np.stack(episode.context.matrix(DECLINED)[:, episode.jobs].nonzero())
        self._members = episode.context.listed(MEMBER)

    def draw(self, count: int, rng: np.random.Generator) -> Labelled:
        """Applications, each against two random members and two random jobs, and some declines.

        Each random node serves twice, which halves the text to encode.
        """
        members, jobs = true = _some(self._positives, count, rng)
        strangers = rng.choice(self._members, len(jobs))
        others = rng.integers(self._applied.shape[1], size=len(jobs))
        false = np.hstack(
            [
                *([np.roll(strangers, shift), jobs] for shift in (0, 1)),
                *([members, np.roll(others, shift)] for shift in (0, 1)),
                _some(self._declines, len(jobs) // 4, rng),
            ]
        )
        pairs = np.hstack([true, false[:, self._applied[false[0], false[1]] == 0]])
        labels = (np.arange(pairs.shape[1]) < len(jobs)).astype(np.float32)
        return Labelled(*(torch.from_numpy(array).to(self._device) for array in (*pairs, labels)))


def _some(pairs: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    return pairs[:, rng.choice(pairs.shape[1], min(count, pairs.shape[1]), replace=False)]
