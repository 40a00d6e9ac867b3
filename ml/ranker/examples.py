"""What the ranker learns from: candidates found as in serving, labelled by what an episode holds back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ml.evaluation.metrics import ndcg
from ml.matrices import blocks, largest
from ml.ranker.candidates import Finder
from ml.ranker.pairs import Pairs

_CUTOFF = 10
_TRUST_QUERIES, _TRUST_DEPTH, _TRUST_FLOOR = 500, 50, 0.15


@dataclass(frozen=True, eq=False)
class Examples:
    pairs: Pairs
    relevant: sparse.csr_array
    """[rows of pairs, targets]"""

    @staticmethod
    def found_by(finder: Finder, relevant: sparse.csr_array, queries: np.ndarray) -> "Examples":
        return Examples(Pairs.join(list(finder.candidates(queries))), relevant[queries])

    @staticmethod
    def join(parts: Sequence["Examples"]) -> "Examples":
        width = max(part.relevant.shape[1] for part in parts)
        widened = [sparse.csr_array(part.relevant, shape=(len(part), width)) for part in parts]
        return Examples(Pairs.join([part.pairs for part in parts]), sparse.vstack(widened, format="csr"))

    def __len__(self) -> int:
        return len(self.pairs.queries)

    @cached_property
    def hits(self) -> np.ndarray:
        """[queries, candidates]"""
        return self.relevant[np.arange(len(self))[:, None], self.pairs.targets].toarray() * self.pairs.valid

    def top(self, scores: np.ndarray, count: int) -> "Examples":
        return replace(self, pairs=self.pairs.top(scores, count))

    def answerable(self) -> "Examples":
        """The queries that have a hit among their candidates. The others teach nothing."""
        return self.rows(np.flatnonzero(self.hits.any(axis=1)))

    def rows(self, rows: np.ndarray) -> "Examples":
        return Examples(self.pairs.rows(rows), self.relevant[rows])

    def ndcg(self, scores: np.ndarray) -> np.ndarray:
        """[queries]: nDCG@10, in which a relevant target that is no candidate counts as missed."""
        gains = np.take_along_axis(self.hits, self.pairs.order(scores)[:, :_CUTOFF], axis=1)
        return ndcg(gains, np.diff(self.relevant.indptr), _CUTOFF)


def measure_trust(finder: Finder, relevant: sparse.csr_array, queries: np.ndarray) -> dict[str, float]:
    """Each source's weight in the vote, by how many hits it finds beside the best source."""
    found, queries = dict.fromkeys(finder.sources, 0.0), queries[:_TRUST_QUERIES]
    for block in blocks(len(queries), finder.pool.width):
        evaluate, hits = finder.evaluator(queries[block]), relevant[queries[block]].toarray()
        near = finder.pool.within_reach(queries[block])
        for name in found:
            top, places = largest(evaluate(name) * near, _TRUST_DEPTH)
            found[name] += float(np.take_along_axis(hits, places, axis=1)[top > 0].sum())
    if not (most := max(found.values(), default=0)):
        return {}
    return {name: (count / most) ** 2 if count > _TRUST_FLOOR * most else 0 for name, count in found.items()}
