"""A score in three added parts: a blend of the signals, trees that correct it, and the two networks."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from lightgbm import Booster
from pydantic import BaseModel, ConfigDict

from ml.ranker.pairs import Pairs

FIXED_BLEND = {
    "title.meaning": 4.0,
    "title.spelling": 0.8,
    "text.words": 0.6,
    "skills.overlap": 2.0,
    "skills.met": 1.0,
    "network.title": 3.0,
    "network.skills": 3.0,
    "history.title": 0.5,
    "history.text": 1.0,
    "history.skills": 1.0,
    "network.close_votes/best": 0.2,
    "network.insiders/best": 0.1,
    "peers.rp3beta/best": 0.3,
    "industry.same": 0.2,
    "distance.nearness": 0.1,
}
"""What ranks when there is too little history to learn from, and where learning starts."""

BASELINE = "baseline"


class Ranker(BaseModel):
    """For one direction. A score depends on the pair and the graph, never on who else is a candidate."""

    model_config = ConfigDict(frozen=True)

    trust: dict[str, float] = {}
    blend: dict[str, float] = FIXED_BLEND
    trees: str = ""
    """In LightGBM's text format."""
    tree_features: list[str] = []
    neural: dict[str, float] = {}
    """The weights of `csagnn` and `whin`, which are worked out for finalists only."""

    def blended(self, pairs: Pairs) -> np.ndarray:
        """The cheap part of the score, which picks the finalists."""
        return _weighed(self.blend, pairs)

    def score(self, pairs: Pairs) -> np.ndarray:
        """[queries, candidates]"""
        scores = _weighed(self.blend | self.neural, pairs)
        if self.trees and pairs.valid.any():
            scores[pairs.valid] += _booster(self.trees).predict(pairs.features(self.tree_features))
        return scores

    def contributions(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """[valid pairs] for each signal. They add up to `score`; the trees' parts are SHAP values."""
        parts = [
            (name, w * pairs.feature(name)[pairs.valid]) for name, w in (self.blend | self.neural).items()
        ]
        if self.trees:
            shap = np.asarray(
                _booster(self.trees).predict(pairs.features(self.tree_features), pred_contrib=True)
            )
            parts += zip([*self.tree_features, BASELINE], shap.T, strict=True)
        totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(pairs.valid.sum()))
        for name, part in parts:
            totals[name.partition("/")[0]] += part
        return dict(totals)


def _weighed(weights: dict[str, float], pairs: Pairs) -> np.ndarray:
    return sum(
        (weight * pairs.feature(name) for name, weight in weights.items()),
        np.zeros(pairs.targets.shape, np.float32),
    )


@lru_cache(4)
def _booster(trees: str) -> Booster:
    return Booster(model_str=trees)
