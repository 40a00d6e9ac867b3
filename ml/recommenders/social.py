"""CSAGNN as published, and its four ablations. Equation numbers are the paper's."""

import numpy as np
import torch
from torch import Tensor, nn

from graphdb.schema import MEMBER
from ml.config import CsagnnConfig
from ml.neural.csagnn import Csagnn, propagate
from ml.neural.pretraining import pretrain
from ml.neural.scene import JobSide, Scene
from ml.neural.whin import TEXT_SIZE, Whin
from ml.pool import Pool
from ml.recommenders.networks import Network, learn, reader, syllabus
from ml.recommenders.options import (
    HEADS,
    AttentionOptions,
    CsagnnOptions,
    NetworkOptions,
    PretrainedOptions,
    SocialOptions,
)
from ml.recommenders.protocol import Pairwise, Recommender, Scores
from ml.recommenders.study import Study
from ml.recommenders.towers import PairMlp, Towers
from ml.snapshot import Jobs, Snapshot

Stage = tuple[Scene, JobSide]


def published(study: Study, options: CsagnnOptions) -> Recommender:
    return learn(_Attending(study, options, options.layers), study, options)


def without_s(study: Study, options: AttentionOptions) -> Recommender:
    return learn(_Attending(study, options, layers=0), study, options)


def without_a(study: Study, options: SocialOptions) -> Recommender:
    hops = (options.neighbours,) * options.layers
    return learn(_Averaging(study, options.size, _whin(study, options), hops), study, options)


def without_csa(study: Study, options: PretrainedOptions) -> Recommender:
    return learn(_Averaging(study, options.size, _whin(study, options)), study, options)


def without_csa_h(study: Study, options: NetworkOptions) -> Recommender:
    return learn(_Averaging(study, options.size, whin=None), study, options)


def _whin(study: Study, options: PretrainedOptions) -> Whin:
    """The ablations share one pre-training."""
    return study.once(_pretrained, options.size, (options.neighbours,) * options.hops)


def _pretrained(study: Study, size: int, sampling: tuple[int, ...]) -> Whin:
    material, known = study.material, study.once(syllabus)[0].context
    config = material.config.whin.model_copy(update={"size": size, "sampling": sampling})
    return pretrain(known, material.texts.means, config, study.rng(), material.device)[0]


class _Staged(Network[Stage]):
    def __init__(self, study: Study, whin: Whin, config: CsagnnConfig) -> None:
        super().__init__()
        self._setting = study.material.texts, whin, config  # in a tuple, WHIN's weights are not trained

    def view(self, snapshot: Snapshot, jobs: Jobs) -> Stage:
        scene = Scene(snapshot, *self._setting)
        return scene, scene.job_side(jobs)


class _Attending(_Staged):
    def __init__(self, study: Study, options: AttentionOptions, layers: int) -> None:
        config = CsagnnConfig(
            form="paper",
            heads=HEADS,
            neighbours=(options.neighbours,) * layers,
            **options.model_dump(include={"size", "skills", "tokens"}),
        )
        super().__init__(study, _whin(study, options), config)
        self.csagnn = Csagnn(config, options.size)

    def forward(self, view: Stage, members: Tensor, jobs: Tensor) -> Tensor:
        return self.csagnn(*view, jobs, members)

    def scores(self, view: Stage, pool: Pool) -> Scores:
        def score(members: np.ndarray, jobs: np.ndarray) -> np.ndarray:
            members, jobs = np.broadcast_arrays(members, jobs)
            return self.csagnn.score(*view, jobs.ravel(), members.ravel()).reshape(jobs.shape)

        return Pairwise(pool, score, batched=True)


class _Averaging(_Staged, Towers[Stage]):
    """Nothing in a member depends on the job: a profile is its mean token, and connections count alike."""

    def __init__(self, study: Study, size: int, whin: Whin | None, hops: tuple[int, ...] = ()) -> None:
        super().__init__(study, whin or study.once(reader), CsagnnConfig(neighbours=hops))
        self._pretrained, width = whin is not None, 2 * size if whin else size
        self.member_text, self.job_text = nn.Linear(TEXT_SIZE, size), nn.Linear(TEXT_SIZE, size)
        self.own = nn.ModuleList(nn.Linear(width, width) for _ in hops)
        self.heard = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in hops)
        self.head = PairMlp(width)

    def encode(self, view: Stage, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        scene, side = view
        levels, children, shares = [members], [], []
        for count in scene.config.neighbours:
            known = scene.connections[:, :count][levels[-1]]
            level, places = known.clamp(min=0).unique(return_inverse=True)
            levels.append(level)
            children.append(places)
            shares.append((known >= 0) / (known >= 0).sum(dim=-1, keepdim=True).clamp(min=1))
        states = [
            self._joined(self.member_text(scene.member_texts[level]), scene.embeddings(MEMBER)[level])
            for level in levels
        ]
        job = self._joined(self.job_text(side.texts[jobs]), side.embeddings[jobs])
        return self.head.member(propagate(self.own, self.heard, states, children, shares)), self.head.job(job)

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        return self.head(members, jobs)

    def _joined(self, text: Tensor, embedding: Tensor) -> Tensor:
        """Eq. 5 and 11."""
        return torch.cat([text, embedding], dim=-1) if self._pretrained else text
