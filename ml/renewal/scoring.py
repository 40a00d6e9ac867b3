"""Every stored list, worked out from the last scoring's ledger where there is one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from graphdb.schema import JOB, MEMBER, SIDES, NodeType
from ml.matcher import Matcher, Ranking
from ml.ranker.pairs import Pairs
from ml.renewal.config import RefreshConfig
from ml.renewal.ledger import Ledger, Roster
from ml.renewal.spreading import spread
from ml.renewal.updating import afresh, updated

_FAR = 3
"""A node counts as changed when its embedding has moved by this many tolerances."""


@dataclass(frozen=True, eq=False)
class Scoring:
    ledger: Ledger
    lists: dict[NodeType, pd.DataFrame]
    """`ml.matcher.COLUMNS`, for each side that has any."""
    tolerance: float
    """How far what is stored may be from these lists and the embeddings."""
    ranked: int
    overlap: float


def score(matcher: Matcher, old: Ledger | None, config: RefreshConfig) -> Scoring:
    """Once someone has left or opted out, everything is exact, so that no faint trace of them stays."""
    snapshot, lengths = matcher.snapshot, matcher.material.config
    listed = snapshot.keys(MEMBER)[snapshot.listed(MEMBER)]
    if old and not (old.finalists and np.isin(old.listed(), listed).all()):
        old = None
    rosters = {side: Roster.of(matcher, side) for side in SIDES}
    far = _FAR * config.tolerance
    numbers = {side: rosters[side].carry_over(old.rosters[side], far) for side in SIDES if old}
    results, lists = {}, {}
    if len(listed) and len(matcher.open_jobs):
        for side, other, top in (JOB, MEMBER, lengths.stored_candidates), (MEMBER, JOB, lengths.stored_jobs):
            ranking = matcher.ranking(side)
            results[side] = (
                updated(ranking, top, old.finalists[side], numbers[side], numbers[other], config.min_overlap)
                if old
                else afresh(ranking, top)
            )
            lists[side] = _listed(ranking, results[side].finalists, top)
    return Scoring(
        Ledger(rosters, {side: result.finalists for side, result in results.items()}),
        lists,
        config.tolerance if old else 0,
        sum(result.ranked for result in results.values()),
        min((result.overlap for result in results.values()), default=1),
    )


def _listed(ranking: Ranking, finalists: Pairs, top: int) -> pd.DataFrame:
    """The first `top` of each list. Their CSAGNN scores are filled in, in `finalists` too."""
    shown = replace(finalists, valid=finalists.valid & (np.arange(finalists.valid.shape[1]) < top))
    if not ranking.matcher.model.card.report.csagnn_trained:
        return ranking.frame(replace(shown, values={"score": shown.values["score"]}))
    missing = replace(shown, valid=shown.valid & np.isnan(shown.values["csagnn"]), values={})
    if missing.valid.any():
        found = spread(_with_csagnn, ranking, missing, "Scoring with CSAGNN")
        np.copyto(finalists.values["csagnn"], found.values["csagnn"], where=missing.valid)
    return ranking.frame(shown)


def _with_csagnn(ranking: Ranking, pairs: Pairs) -> Pairs:
    return ranking.networks.add(pairs, ["csagnn"])
