"""A newly trained model against the published one, on the same held-out applications."""

from dataclasses import dataclass

import numpy as np

from graphdb.schema import JOB, MEMBER
from ml.episodes import Episode
from ml.matcher import Matcher, Ranking
from ml.pool import Pool
from ml.ranker.examples import Examples
from ml.ranker.fitting import beats
from ml.ranker.pairs import Pairs
from ml.training import validation_episodes

_QUERIES = 1500


@dataclass(frozen=True)
class Verdict:
    """nDCG@10, over the lists for jobs and for members."""

    new_ndcg: float
    current_ndcg: float
    worse: bool
    """Whether the new model is behind by more than a standard error."""


def contest(new: Matcher, current: Matcher) -> Verdict | None:
    """On the new model's validation episode. None where there is too little history for one."""
    for episode in validation_episodes(new.snapshot, np.random.default_rng(new.model.card.config.seed)):
        challenger, holder = _quality(new, episode), _quality(current, episode)
        return Verdict(float(challenger.mean()), float(holder.mean()), beats(holder, challenger, errors=1))
    return None


def _quality(matcher: Matcher, episode: Episode) -> np.ndarray:
    """[lists]. Each model competes as it was before it learned from its own validation episode."""
    card, own = matcher.model.card, matcher.material
    past = Matcher(matcher.model, own, episode.context)
    past = past if own.config.network else past.unconnected
    jobs, by_member = episode.context.jobs(episode.jobs), episode.targets[:, episode.jobs]
    found = []
    for side, relevant in (JOB, by_member.T.tocsr()), (MEMBER, by_member):
        asked = np.flatnonzero(np.diff(relevant.indptr))
        queries = asked[:: 1 + len(asked) // _QUERIES]
        ranker = (card.validated or card.rankers)[side.label]
        ranking = Ranking(past, Pool(past.snapshot, jobs, side, own.config), ranker)
        pairs = Pairs.join(list(ranking.finalists(10, queries)))
        found.append(Examples(pairs, relevant[queries]).ndcg(pairs.values["score"]))
    return np.concatenate(found)
