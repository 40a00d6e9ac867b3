"""What the lists for some jobs do for each person, as counts."""

import numpy as np
import pandas as pd

from graphdb.progress import track
from graphdb.schema import MEMBER
from ml.fairness.rates import Tally
from ml.fairness.reranking import depth, reranked
from ml.matcher import Ranking
from ml.matrices import largest
from ml.pool import Pool

SCORED = 200
"""How many of each job's pool, drawn at random, are scored and compared with their median."""
_BLOCK = 64


def within_reach(pool: Pool, jobs: np.ndarray) -> Tally:
    """Of the jobs that a person is eligible for, those that the location filter lets through."""
    hits, trials = np.zeros((2, pool.width))
    for block in _blocks(jobs):
        hits += pool.allowed(block).sum(axis=0)
        trials += pool.wanted(block).sum(axis=0)
    return Tally(hits, trials, trials)


def selected(ranking: Ranking, jobs: np.ndarray, top: int, balanced_by: pd.Series | None = None) -> Tally:
    """Of the pools that a person is in, those whose `top` they reach. A small pool gives better odds."""
    pool = ranking.pool
    hits, trials, expected = np.zeros((3, pool.width))
    frames = ranking.lists(top if balanced_by is None else depth(top), jobs, csagnn=False)
    for frame in frames if balanced_by is None else reranked(frames, pool, balanced_by, top):
        np.add.at(hits, pool.snapshot.find(MEMBER, frame["member_id"]), 1)
    for block in _blocks(jobs):
        members = pool.allowed(block)
        trials += members.sum(axis=0)
        expected += (top / members.sum(axis=1).clip(min=top)) @ members
    return Tally(hits, trials, expected)


def above_median(ranking: Ranking, jobs: np.ndarray, seed: int) -> Tally:
    """Of the times that a person is scored, those above the median. Each job has its own."""
    pool, rng = ranking.pool, np.random.default_rng(seed)
    hits, trials = np.zeros((2, pool.width))
    for block in track(_blocks(jobs), "Scoring a sample of each pool"):
        members = pool.allowed(block)
        lots, drawn = largest(members * rng.uniform(1, 2, members.shape), min(SCORED, pool.width))
        scores = ranking.scored(ranking.finder.pairs(block, drawn)).values["score"]
        in_pool = np.ma.masked_where(lots == 0, scores)
        np.add.at(hits, drawn, (in_pool > np.ma.median(in_pool, axis=1, keepdims=True)).filled(False))
        np.add.at(trials, drawn, lots > 0)
    return Tally(hits, trials, trials)


def _blocks(jobs: np.ndarray) -> list[np.ndarray]:
    return np.array_split(jobs, -(-len(jobs) // _BLOCK))
