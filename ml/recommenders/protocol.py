"""The model protocol. A fitted model turns a pool into scores; the pool alone decides who may be listed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from graphdb.progress import step
from graphdb.schema import JOB, MEMBER
from ml.matrices import Matrix, Targets, blocks, largest
from ml.pool import Pool

_CELLS_A_PAIR = 32
"""About how much a network holds for each pair that it scores."""


class Scores(ABC):
    """Queries and targets are numbered as in the pool."""

    pool: Pool

    @abstractmethod
    def pairs(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """[pairs]: the score of each query for its target."""

    @abstractmethod
    def lists(self, top: int, queries: np.ndarray | None = None) -> Iterator[pd.DataFrame]:
        """Frames of whole lists, with `job_id`, `member_id`, `rank` and `score`.

        By default they are for all the pool's jobs, or for all discoverable members.
        """


Recommender = Callable[[Pool], Scores]
"""A fitted model. The pool is drawn from the snapshot that it was fitted on."""


class Exhaustive(Scores):
    """Ranks by scoring everyone."""

    @abstractmethod
    def grid(self, queries: np.ndarray) -> np.ndarray:
        """[queries, targets]"""

    def lists(self, top: int, queries: np.ndarray | None = None) -> Iterator[pd.DataFrame]:
        pool = self.pool
        queries = pool.queries if queries is None else queries
        with step(f"Ranking for {pool.side.label.lower()}s", len(queries)) as advance:
            for block in blocks(len(queries), pool.width) if pool.width else ():
                yield self._best(queries[block], top)
                advance(len(queries[block]))

    def _best(self, queries: np.ndarray, top: int) -> pd.DataFrame:
        allowed = self.pool.allowed(queries)
        scores, targets = largest(np.where(allowed, self.grid(queries), -np.inf), top)
        rows, places = np.nonzero(scores > -np.inf)
        members, jobs = self.pool.pair(queries[rows], targets[rows, places])
        return pd.DataFrame(
            {
                "job_id": self.pool.jobs.table["id"].array[jobs],
                "member_id": self.pool.snapshot.nodes[MEMBER]["id"].array[members],
                "rank": places + 1,
                "score": scores[rows, places].astype(float),
            }
        )


class Products(Exhaustive):
    """A score is the dot product of a row of [members, features] and one of [the pool's jobs, features]."""

    def __init__(self, pool: Pool, members: Matrix, jobs: Matrix) -> None:
        self.pool = pool
        self._queries, self._targets = (jobs, members) if pool.side == JOB else (members, jobs)
        self._everyone = Targets(self._targets)

    def pairs(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return (self._queries[queries] * self._targets[targets]).sum(axis=1)

    def grid(self, queries: np.ndarray) -> np.ndarray:
        return self._everyone.against(self._queries[queries])


@dataclass(frozen=True, eq=False)
class Pairwise(Exhaustive):
    pool: Pool
    score: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """From members' rows and jobs' places, which broadcast against each other."""
    batched: bool = False
    """Whether `score` bounds its own memory, and gains from being given many pairs."""

    def pairs(self, queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.score(*self.pool.pair(queries, targets))

    def grid(self, queries: np.ndarray) -> np.ndarray:
        everyone = np.arange(self.pool.width)[None]
        parts = blocks(len(queries), self.pool.width * (1 if self.batched else _CELLS_A_PAIR))
        return np.concatenate([self.pairs(queries[part, None], everyone) for part in parts])
