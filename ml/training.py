"""Training: WHIN, then CSAGNN, then a ranker for each direction. The validation episode reaches none of
their inputs; once it has settled every choice, CSAGNN and the rankers learn from it too."""

from collections.abc import Iterator

import numpy as np

from graphdb.errors import NearhireError
from graphdb.progress import track
from graphdb.schema import APPLIED_TO, JOB, MEMBER, SIDES, NodeType
from ml.config import Schedule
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
_EPISODE_QUERIES = 1500
_IMITATED = 3


@enough_memory()
def train(material: Material) -> Model:
    snapshot, config = material.snapshot, material.config
    if not len(snapshot.listed(MEMBER)):
        raise NearhireError("Training needs a discoverable member. Add some with `nearhire load`.")
    rng = np.random.default_rng(config.seed)
    held_out = validation_episodes(snapshot, rng)
    earlier = episodes(held_out[0].context, _EPISODES, rng) if held_out else []
    known = held_out[0].context if earlier else snapshot
    rankers = dict.fromkeys(SIDES, Fitted())

    with seeded(config.seed):
        whin, link_auc = pretrain(known, material.texts.means, config.whin, rng, material.device)
        csagnn = Csagnn(config.csagnn, config.whin.size).to(material.device)
        taught = [*held_out, *earlier] if earlier else _imitation(material, rng)
        lessons = [Lesson(e, Scene(e.context, material.texts, whin, config.csagnn)) for e in taught]
        if lessons:
            teach(csagnn, lessons[1:] or lessons, lessons[0], config.csagnn, rng, "Training CSAGNN")
        if earlier:
            del lessons[2:]  # to free their memory
            rankers = _rankers(material, taught, csagnn, lessons[0].scene, rng)
            steps, rate = config.csagnn.round_steps, config.csagnn.learning_rate / 5
            brief = Schedule(learning_rate=rate, max_rounds=1, round_steps=steps)
            teach(csagnn, lessons, lessons[0], brief, rng, "Refitting CSAGNN")

    report = Report(
        members=snapshot.count(MEMBER),
        jobs=snapshot.count(JOB),
        applications=len(snapshot.links(APPLIED_TO)),
        link_auc=link_auc,
        csagnn_trained=bool(lessons),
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


def _rankers(
    material: Material, taught: list[Episode], csagnn: Csagnn, scene: Scene, rng: np.random.Generator
) -> dict[NodeType, Fitted]:
    """`taught[0]` is the validation episode, and `scene` its context."""
    trust: dict[NodeType, dict[str, float]] = {}
    *training, validation = [
        dict(_examples(material, episode, trust, rng))
        for episode in track([*taught[1:], taught[0]], "Finding training candidates")
    ]
    rankers = {}
    for side in track(SIDES, "Fitting the rankers"):
        networks = NetworkScorer(csagnn, scene, _pool(material, taught[0], side))
        examples = Examples.join([episode.pop(side).answerable() for episode in training])
        final, validated, report = fit_ranker(
            examples, validation.pop(side), networks.add, material.config.seed
        )
        trusting = {"trust": trust[side]} if report else {}
        rankers[side] = Fitted(
            final.model_copy(update=trusting), validated.model_copy(update=trusting), report
        )
    return rankers


def _examples(
    material: Material, episode: Episode, trust: dict[NodeType, dict[str, float]], rng: np.random.Generator
) -> Iterator[tuple[NodeType, Examples]]:
    """The first episode fills in `trust`."""
    evidence = Evidence(episode.context, material.corpus, material.config.seed)
    found = signals(evidence, episode.context.jobs(episode.jobs))
    by_member = episode.targets[:, episode.jobs]
    for side, relevant in ((JOB, by_member.T.tocsr()), (MEMBER, by_member)):
        pool = _pool(material, episode, side)
        queries = rng.permutation(np.flatnonzero(np.diff(relevant.indptr)))[:_EPISODE_QUERIES]
        if side not in trust:
            trust[side] = measure_trust(Finder(found, pool), relevant, queries)
        yield side, Examples.found_by(Finder(found, pool, trust[side]), relevant, queries)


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
