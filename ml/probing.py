"""Approximate search, for when every query against every target would cost too much.

Queries that are alike form a group. Scores are dot products, so the group's mean query gives each target's
mean score in one pass. The best targets by that are the group's shortlist, and the search in it is exact.
Groups and shortlists are bounded, so the cost grows with the queries plus the targets, not their product.
"""

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from ml.matrices import Matrix, damped, flipped, incidence, largest, nearest, product, unit_rows

EXACT_PAIRS = 10**9
_GROUPS, _GROUP_SIZE = 192, 256
_SHORTLIST, _SHORTLIST_SHARE = 16_384, 16
_SKETCH = 64


def grouped(features: np.ndarray) -> sparse.csr_array:
    """[groups, rows]: each group's rows, with weights that average them. No group is empty."""
    from sklearn.cluster import MiniBatchKMeans  # slow to import, and seldom needed

    count = int(np.clip(len(features) // _GROUP_SIZE, 1, _GROUPS))
    with threadpool_limits(1):  # so that every process finds the same groups
        labels = MiniBatchKMeans(count, batch_size=4096, max_iter=5, random_state=0).fit_predict(features)
    used, labels = np.unique(labels, return_inverse=True)
    return damped(incidence(labels, np.arange(len(labels)), (len(used), len(labels))), rows=1)


def shortlist_length(targets: int) -> int:
    return min(_SHORTLIST, targets // _SHORTLIST_SHARE + 1)


def mean_scores(groups: sparse.csr_array, queries: Matrix, targets: Matrix) -> np.ndarray:
    """[groups, targets]. The targets are large, so they are neither transposed nor copied."""
    return np.ascontiguousarray(product(targets, flipped(groups @ queries)).T)


def roughly_nearest(queries: Matrix, targets: Matrix, count: int) -> sparse.csr_array:
    """`nearest`, from shortlists where there are very many pairs."""
    firsts, copies = distinct_rows(queries)
    queries = queries[firsts]  # titles repeat
    if len(firsts) * targets.shape[0] <= EXACT_PAIRS:
        return nearest(queries, targets, count)[copies]
    directions = np.random.default_rng(0).standard_normal((queries.shape[1], _SKETCH), np.float32)
    groups = grouped(unit_rows(queries @ directions))
    shortlists = largest(mean_scores(groups, queries, targets), shortlist_length(targets.shape[0]))[1]
    parts = []
    for rows, shortlist in zip(members(groups), np.sort(shortlists), strict=True):
        found = nearest(queries[rows], targets[shortlist], count)
        cells = found.data, shortlist.astype(np.int32)[found.indices], found.indptr
        parts.append(sparse.csr_array(cells, (len(rows), targets.shape[0])))
    return sparse.vstack(parts, format="csr")[groups.indices.argsort()[copies]]


def members(groups: sparse.csr_array) -> list[np.ndarray]:
    return np.split(groups.indices, groups.indptr[1:-1])


def distinct_rows(matrix: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """The first of each kind, and each row's kind. Equal rows cast the same shadow on a random line."""
    shadows = (matrix @ np.random.default_rng(0).random(matrix.shape[1])).round(12)
    return np.unique(shadows, return_index=True, return_inverse=True)[1:]
