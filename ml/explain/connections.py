"""What a member's connections are worth: the pair is scored again with some of them taken away.

The network signals and CSAGNN's sample are worked out afresh. WHIN embeddings, and everyone else's
connections, stay as they are.
"""

from dataclasses import dataclass

import numpy as np
import torch

from graphdb.schema import CONNECTED_TO, MEMBER
from ml.matcher import Ranking
from ml.matrices import flipped, incidence, product
from ml.ranker.pairs import Pairs
from ml.signals import network

_NAMED = 3
_TRIED = 50
"""Of a member with more connections, those that score highest alone are tried."""


@dataclass(frozen=True)
class Carried:
    effects: dict[str, float]
    """The ids of the connections that carry most, and how far the score falls without each."""
    score_without_these: float
    score_without_any: float


def carried(ranking: Ranking, pair: Pairs) -> Carried:
    snapshot = ranking.matcher.snapshot
    known = snapshot.matrix(CONNECTED_TO)[pair.targets[0]].indices
    tried = known
    if len(known) > _TRIED:
        tried = known[np.argsort(-_scores(ranking, pair, list(known[:, None])), kind="stable")[:_TRIED]]
    with_all, with_none, *with_rest = _scores(
        ranking, pair, [known, known[:0], *(known[known != c] for c in tried)]
    )
    falls = with_all - np.array(with_rest)
    named = [place for place in np.argsort(-falls, kind="stable")[:_NAMED] if falls[place] > 1e-6]
    return Carried(
        {snapshot.nodes[MEMBER]["id"][tried[place]]: float(falls[place]) for place in named},
        float(_scores(ranking, pair, [np.setdiff1d(known, tried[named])])[0]),
        float(with_none),
    )


@torch.no_grad()
def _scores(ranking: Ranking, pair: Pairs, circles: list[np.ndarray]) -> np.ndarray:
    """The pair's score if the member's connections were each of `circles` in turn."""
    matcher, count = ranking.matcher, len(circles)
    owners = np.repeat(np.arange(count), [len(circle) for circle in circles])
    known = incidence(owners, np.concatenate(circles), (count, matcher.snapshot.count(MEMBER)))
    copies = pair.rows(np.zeros(count, int))
    rows = network.member_side(matcher.evidence, copies.targets[:, 0], known)
    values = {
        s.name: product(rows[s.name], flipped(s.jobs)) for s in ranking.finder.signals if s.name in rows
    }
    if "csagnn" in ranking.ranker.neural:
        scene = matcher.scene
        jobs, members = scene.tensor(copies.queries), scene.tensor(copies.targets[:, 0])
        logits = matcher.model.csagnn(
            scene, ranking.networks.side, jobs, members, scene.connection_table(known)
        )
        values["csagnn"] = logits.cpu().numpy()[:, None]
    return ranking.ranker.score(copies.adding(values))[:, 0]
