"""Training: WHIN, then CSAGNN, then a ranker for each direction. The validation episode reaches none of
their inputs; once it has settled every choice, CSAGNN and the rankers learn from it too."""

import copy
import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from scipy import sparse

from graphdb.errors import NearhireError
from graphdb.progress import track
from graphdb.schema import APPLIED_TO, JOB, MEMBER, SIDES, NodeType
from ml.config import MatchingConfig, Schedule
from ml.episodes import Episode, episodes
from ml.material import Material
from ml.matrices import incidence
from ml.model import Card, Model
from ml.neural.csagnn import Csagnn
from ml.neural.device import enough_memory, seeded
from ml.neural.pretraining import pretrain
from ml.neural.scene import Scene
from ml.neural.scoring import NetworkScorer
from ml.neural.supervision import Lesson, teach
from ml.neural.texts import Texts
from ml.neural.whin import Whin
from ml.pool import Pool
from ml.ranker.candidates import Finder
from ml.ranker.examples import Examples, measure_trust
from ml.ranker.fitting import Fitted, fit_ranker
from ml.ranker.pairs import Pairs
from ml.ranker.ranker import Ranker
from ml.report import Report
from ml.signals import Evidence, signals
from ml.snapshot import Snapshot

MIN_APPLICATIONS = 200
"""With fewer, the fixed blend ranks, and CSAGNN learns to follow it."""
_EPISODES = 4
_ENOUGH_APPLICATIONS = 60_000
"""Fewer episodes are taken where they hold this many between them."""
_EPISODE_QUERIES = 1500
_IMITATED = 3

T = TypeVar("T")
Queries = dict[NodeType, np.ndarray]
Found = dict[NodeType, Examples]
Trust = dict[NodeType, dict[str, float]]


@enough_memory()
def train(material: Material) -> Model:
    snapshot, config = material.snapshot, material.config
    if not len(snapshot.listed(MEMBER)):
        raise NearhireError("Training needs a discoverable member. Add some with `nearhire load`.")
    rng = np.random.default_rng(config.seed)
    held_out = validation_episodes(snapshot, rng)
    wanted = _episodes_wanted(held_out[0].context) if held_out else 0
    earlier = episodes(held_out[0].context, wanted, rng) if held_out else []
    known = held_out[0].context if earlier else snapshot
    rankers = dict.fromkeys(SIDES, Fitted())

    with seeded(config.seed):
        pretraining = partial(pretrain, known, material.texts.means, config.whin, device=material.device)
        whin, link_auc = _together(pretraining, material, rng, "Pre-training WHIN")
        taught = [*held_out, *earlier] if earlier else _imitation(material, rng)
        if taught:
            if material.cluster:
                material.encode_for(whin, config.csagnn)
            teaching = partial(_teach, whin, material.texts, taught, bool(earlier), config)
            validated, csagnn, queries = _together(teaching, material, rng, "Training CSAGNN")
        else:
            csagnn = Csagnn(config.csagnn, config.whin.size).to(material.device)
        if earlier:
            most = _EPISODE_QUERIES * (1 if wanted == _EPISODES else 2)
            examples = _all_examples(material, [*earlier, *held_out], queries, most)
            scene = Scene(known, material.texts, whin, config.csagnn)
            rankers = _rankers(material, held_out[0], *examples, validated, scene)

    report = Report(
        members=snapshot.count(MEMBER),
        jobs=snapshot.count(JOB),
        applications=len(snapshot.links(APPLIED_TO)),
        link_auc=link_auc,
        csagnn_trained=bool(taught),
        candidates=rankers[JOB].report,
        jobs_for_members=rankers[MEMBER].report,
    )
    card = Card(
        config=config,
        report=report,
        rankers={side.label: fitted.final for side, fitted in rankers.items()},
        validated={side.label: fitted.validated for side, fitted in rankers.items()},
    )
    return Model(card, whin, csagnn)


def validation_episodes(snapshot: Snapshot, rng: np.random.Generator) -> list[Episode]:
    """One, or none where there is too little history. `rng` is fresh from the seed."""
    return episodes(snapshot, 1, rng) if len(snapshot.links(APPLIED_TO)) >= MIN_APPLICATIONS else []


def _episodes_wanted(snapshot: Snapshot) -> int:
    """Each costs a pass over the whole graph, and asks for a tenth of the applications."""
    return min(_EPISODES, math.ceil(10 * _ENOUGH_APPLICATIONS / max(1, len(snapshot.links(APPLIED_TO)))))


def _together(work: Callable[..., T], material: Material, rng: np.random.Generator, title: str) -> T:
    """`work(rng=rng)`, by all the cluster's workers if there is one."""
    return material.cluster.together(work, rng, material.device, title) if material.cluster else work(rng=rng)


def _teach(
    whin: Whin,
    texts: Texts,
    taught: list[Episode],
    refit: bool,
    matching: MatchingConfig,
    rng: np.random.Generator,
) -> tuple[Csagnn, Csagnn, list[Queries]]:
    """CSAGNN before and after it learns from the validation episode, `taught[0]`, too.

    Also the rankers' queries in each episode, that one last. The scenes are large, and end with this call.
    """
    config = matching.csagnn
    csagnn = Csagnn(config, matching.whin.size).to(whin.centre.device)
    lessons = [Lesson(episode, Scene(episode.context, texts, whin, config)) for episode in taught]
    teach(csagnn, lessons[1:] or lessons, lessons[0], config, rng, "Training CSAGNN")
    if not refit:
        return csagnn, csagnn, []
    del lessons[2:]
    queries = [
        {side: rng.permutation(np.flatnonzero(np.diff(_relevant(episode, side).indptr))) for side in SIDES}
        for episode in (*taught[1:], taught[0])
    ]
    validated = copy.deepcopy(csagnn)
    brief = Schedule(learning_rate=config.learning_rate / 5, max_rounds=1, round_steps=config.round_steps)
    teach(csagnn, lessons, lessons[0], brief, rng, "Refitting CSAGNN")
    return validated, csagnn, queries


def _rankers(
    material: Material, held_out: Episode, found: list[Found], trust: Trust, csagnn: Csagnn, scene: Scene
) -> dict[NodeType, Fitted]:
    """The last of `found` is from `held_out`, and `scene` is its context."""
    *training, validation = found
    rankers = {}
    for side in track(SIDES, "Fitting the rankers"):
        networks = NetworkScorer(csagnn, scene, _pool(material, held_out, side))
        examples = Examples.join([episode.pop(side).answerable() for episode in training])
        final, validated, report = fit_ranker(
            examples, validation.pop(side), networks.add, material.config.seed
        )
        trusting = {"trust": trust[side]} if report else {}
        rankers[side] = Fitted(
            final.model_copy(update=trusting), validated.model_copy(update=trusting), report
        )
    return rankers


def _all_examples(
    material: Material, asked: list[Episode], queries: list[Queries], most: int
) -> tuple[list[Found], Trust]:
    """`most` limits the queries of each episode but the last, which validates."""
    trust: Trust = {}
    found = []
    for episode, own in zip(track(asked, "Finding training candidates"), queries, strict=True):
        limit = _EPISODE_QUERIES if episode is asked[-1] else most
        found.append(_examples(material, episode, {side: own[side][:limit] for side in own}, trust))
    return found, trust


def _examples(material: Material, episode: Episode, queries: Queries, trust: Trust) -> Found:
    """The first episode fills in `trust`. The signals can take gigabytes, and end with this call."""
    evidence = Evidence(episode.context, material.corpus, material.config.seed)
    found, examples = signals(evidence, episode.context.jobs(episode.jobs)), {}
    del evidence  # what the signals need of it, they hold
    for side, own in queries.items():
        pool, relevant = _pool(material, episode, side), _relevant(episode, side)
        if side not in trust:
            trust[side] = measure_trust(Finder(found, pool), relevant, own)
        examples[side] = Examples.found_by(Finder(found, pool, trust[side]), relevant, own)
    return examples


def _relevant(episode: Episode, side: NodeType) -> sparse.csr_array:
    """[queries, targets]"""
    by_member = episode.targets[:, episode.jobs]
    return by_member.T.tocsr() if side == JOB else by_member


def _pool(material: Material, episode: Episode, side: NodeType) -> Pool:
    return Pool(episode.context, episode.context.jobs(episode.jobs), side, material.config)


def _imitation(material: Material, rng: np.random.Generator) -> list[Episode]:
    """Up to two episodes, on different jobs, whose targets are the fixed blend's best members."""
    snapshot = material.snapshot
    if not snapshot.count(JOB):
        return []
    jobs = snapshot.jobs(np.sort(rng.permutation(snapshot.count(JOB))[:_EPISODE_QUERIES]))
    evidence = Evidence(snapshot, material.corpus, material.config.seed)
    finder = Finder(signals(evidence, jobs), Pool(snapshot, jobs, JOB, material.config))
    found = Pairs.join(
        [p.top(Ranker().blended(p), _IMITATED) for p in finder.candidates(np.arange(len(jobs)))]
    )
    shape = snapshot.matrix(APPLIED_TO).shape
    job, member = jobs.rows[found.valid.nonzero()[0]], found.targets[found.valid]
    held_out = np.isin(job, jobs.rows[::5])
    return [
        Episode(snapshot, incidence(member[part], job[part], shape), jobs.rows)
        for part in (held_out, ~held_out)
        if part.any()
    ]
