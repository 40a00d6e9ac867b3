"""What `nearhire train` makes, behind the protocol: the ranker, and its CSAGNN alone."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ml.config import ModelName
from ml.matcher import Matcher, Ranking
from ml.matrices import blocks
from ml.pool import Pool
from ml.recommenders.options import Options
from ml.recommenders.protocol import Recommender, Scores
from ml.recommenders.study import Study
from ml.training import train


class Ranked(Scores):
    """Its lists are drawn from candidates, as they are in `match`."""

    def __init__(self, ranking: Ranking, with_csagnn: bool = False) -> None:
        self.ranking, self.pool, self._with_csagnn = ranking, ranking.pool, with_csagnn

    @staticmethod
    def by(matcher: Matcher, model: ModelName, pool: Pool) -> "Ranked":
        return Ranked(matcher.ranking(pool.side, pool.jobs, model, pool.among, pool.config))

    def lists(self, top: int, queries: np.ndarray | None = None) -> Iterator[pd.DataFrame]:
        return self.ranking.lists(top, queries, csagnn=self._with_csagnn)

    def pairs(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Signals come a whole row at a time, so a query's targets are laid side by side."""
        distinct, row = np.unique(queries, return_inverse=True)
        place = pd.Series(row).groupby(row).cumcount().to_numpy()
        table = np.full((len(distinct), place.max() + 1), -1)
        table[row, place] = targets
        parts = blocks(len(distinct), self.pool.width)
        return np.concatenate([self._scores(distinct[part], table[part]) for part in parts])[row, place]

    def _scores(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        pairs = self.ranking.finder.pairs(queries, targets.clip(min=0))
        pairs.valid[:] = targets >= 0
        return self.ranking.ranker.score(self.ranking.networks.add(pairs, self.ranking.ranker.neural))


def ranker(study: Study, _: Options) -> Recommender:
    return partial(Ranked.by, study.once(_trained), ModelName.ranker)


def csagnn(study: Study, _: Options) -> Recommender:
    return partial(Ranked.by, study.once(_trained), ModelName.csagnn)


def _trained(study: Study) -> Matcher:
    return Matcher(train(study.material), study.material)
