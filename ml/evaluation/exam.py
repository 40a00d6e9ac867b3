"""One split's questions, which every model gets alike: lists to rank, and labelled pairs to tell apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from graphdb.schema import APPLIED_TO, DECLINED, JOB, MASTERS, MEMBER, NodeType
from ml.config import MatchingConfig
from ml.evaluation import metrics
from ml.evaluation.estimates import EVERYONE, Estimate, Marks, mark_lists, weighings
from ml.evaluation.plan import Negatives
from ml.evaluation.splits import Split
from ml.matrices import incidence
from ml.pool import Pool
from ml.recommenders.counting import choices
from ml.recommenders.protocol import Recommender, Scores
from ml.recommenders.study import CannotRun
from ml.snapshot import Snapshot

NEW_JOBS, THIN_PROFILES = "new jobs", "thin profiles"
THIN_WORDS, THIN_SKILLS = 20, 3
"""A thin profile has fewer than both."""
_PAIRS = 5000
"""The most of each class that are scored."""


@dataclass(frozen=True, eq=False)
class _Pairs:
    """[pairs] each."""

    queries: np.ndarray
    targets: np.ndarray
    labels: np.ndarray


class Exam:
    """Matrices are [queries, targets], numbered as in the pool."""

    def __init__(
        self,
        whole: Snapshot,
        split: Split,
        side: NodeType,
        rng: np.random.Generator,
        negatives: Negatives = Negatives.sampled,
    ) -> None:
        self._known, self._side = split.test.context, side
        self._jobs = self._known.jobs(split.test.jobs)
        self._relevant = self._turned(split.test.targets)
        self._set_aside = self._turned(split.validation.targets) if split.validation else None
        self._answered = self._relevant + self._turned(whole.matrix(APPLIED_TO) + whole.matrix(DECLINED))
        self._asked = rng.permutation(np.flatnonzero(np.diff(self._relevant.indptr)))

        parts = [self._relevant] if self._set_aside is None else [self._relevant, self._set_aside]
        true = [rng.permutation(np.stack(part.nonzero()), axis=1)[:, :_PAIRS] for part in parts]
        if negatives == Negatives.declined:
            false = self._declines(whole, len(parts), rng)
        else:
            false = [self._strangers(queries, rng) for queries, _ in true]
        self._test, *self._validation = map(_labelled, true, false)
        self._weighed = np.union1d(self._asked, self._test.queries)
        self._weights = weighings(len(self._weighed), rng)

    def marks(self, recommender: Recommender, config: MatchingConfig, lists: int) -> Marks:
        """`config` sets the location filter, which bears on lists but not on pairs."""
        scores = recommender(Pool(self._known, self._jobs, self._side, config))
        return (self._list_marks(scores, self._asked[:lists]) if lists else {}) | self._pair_marks(scores)

    def _list_marks(self, scores: Scores, queries: np.ndarray) -> Marks:
        wanted = self._relevant[queries]
        rows, targets = wanted.nonzero()
        relevant = {
            group: incidence(rows[held], targets[held], wanted.shape)
            for group, held in self._groups(scores.pool, queries[rows], targets).items()
        }
        return mark_lists(self._ranked(scores, queries), relevant, self._weights_of(queries))

    def _ranked(self, scores: Scores, queries: np.ndarray) -> np.ndarray:
        """[queries, DEPTH]. Validation pairs are neither right nor wrong, so they are taken out."""
        aside = self._relevant * 0 if self._set_aside is None else self._set_aside
        found = pd.concat(scores.lists(metrics.DEPTH + int(aside[queries].sum(axis=1).max()), queries))
        members = self._known.find(MEMBER, found["member_id"])
        jobs = pd.Index(self._jobs.table["id"]).get_indexer(found["job_id"])
        query, target = (jobs, members) if self._side == JOB else (members, jobs)
        kept = np.isin(query * aside.shape[1] + target, _cells(aside), invert=True)
        row = pd.Index(queries).get_indexer(query[kept])
        place = pd.Series(row).groupby(row).cumcount().to_numpy()
        ranked = np.full((len(queries), max(metrics.DEPTH, place.max(initial=0) + 1)), -1)
        ranked[row, place] = target[kept]
        return ranked[:, : metrics.DEPTH]

    def _pair_marks(self, scores: Scores) -> Marks:
        test, threshold = self._test, None
        marks: Marks = {}
        for pairs in self._validation:
            threshold = metrics.best_threshold(scores.pairs(pairs.queries, pairs.targets), pairs.labels)
        values = scores.pairs(test.queries, test.targets)
        if not np.isfinite(values).all():
            raise CannotRun("Its training diverged. Try a lower learning_rate.")
        for group, held in self._groups(scores.pool, test.queries, test.targets).items():
            if 0 < test.labels[held].sum() < held.sum():
                queries = test.queries[held]
                found = metrics.of_pairs(
                    values[held], test.labels[held], self._weights_of(queries), threshold
                )
                marks |= {(group, m): Estimate(draws[None], len(set(queries))) for m, draws in found.items()}
        return marks

    def _groups(self, pool: Pool, queries: np.ndarray, targets: np.ndarray) -> dict[str, np.ndarray]:
        """[pairs]: which belong to each group."""
        members, jobs = pool.pair(queries, targets)
        words = np.array([len(text.split()) for text in self._known.nodes[MEMBER]["text"].array[members]])
        skills = self._known.matrix(MASTERS).sum(axis=1)[members]
        return {
            EVERYONE: np.ones(len(queries), bool),
            NEW_JOBS: self._known.matrix(APPLIED_TO).sum(axis=0)[self._jobs.rows[jobs]] == 0,
            THIN_PROFILES: (words < THIN_WORDS) & (skills < THIN_SKILLS),
        }

    def _strangers(self, queries: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """[2, pairs]: each query with a random target, unless the two have had to do with each other."""
        choice = self._known.listed(MEMBER) if self._side == JOB else np.arange(len(self._jobs))
        targets = rng.choice(choice, len(queries))
        return np.stack([queries, targets])[:, self._answered[queries, targets] == 0]

    def _declines(self, whole: Snapshot, parts: int, rng: np.random.Generator) -> list[np.ndarray]:
        hidden = np.stack(self._turned(whole.matrix(DECLINED) > self._known.matrix(DECLINED)).nonzero())
        if hidden.shape[1] < parts:
            raise CannotRun(
                "The split holds out too few declines to use as negatives. Leave --negatives out."
            )
        return np.array_split(rng.permutation(hidden, axis=1)[:, : parts * _PAIRS], parts, axis=1)

    def _turned(self, by_member: sparse.csr_array) -> sparse.csr_array:
        return choices(by_member[:, self._jobs.rows], self._side)

    def _weights_of(self, queries: np.ndarray) -> np.ndarray:
        return self._weights[:, np.searchsorted(self._weighed, queries)]


def _labelled(true: np.ndarray, false: np.ndarray) -> _Pairs:
    queries, targets = np.hstack([true, false]).astype(np.int64)
    return _Pairs(queries, targets, np.arange(len(queries)) < true.shape[1])


def _cells(matrix: sparse.csr_array) -> np.ndarray:
    return np.ravel_multi_index(matrix.nonzero(), matrix.shape)
