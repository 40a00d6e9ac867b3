"""The second paper's baselines, which count applications. An item is whatever a list holds."""

import numpy as np
from implicit.nearest_neighbours import ItemItemRecommender
from scipy import sparse

from graphdb.schema import APPLIED_TO, JOB, NodeType
from ml.matrices import flipped, inverse, scale_columns, take
from ml.pool import Pool
from ml.recommenders.options import KnnOptions, Options
from ml.recommenders.protocol import Products, Recommender
from ml.recommenders.study import Study


def pop(study: Study, _: Options) -> Recommender:
    study.require_applications()

    def scores(pool: Pool) -> Products:
        chosen = choices(study.snapshot.matrix(APPLIED_TO), pool.side)
        counts = chosen.sum(axis=0)[:, None]
        if pool.side == JOB:
            return Products(pool, counts, np.ones((len(pool.jobs), 1), np.float32))
        return from_factors(pool, np.ones((chosen.shape[0], 1), np.float32), counts)

    return scores


def itemknn(study: Study, options: KnnOptions) -> Recommender:
    study.require_applications()

    def scores(pool: Pool) -> Products:
        chosen = choices(study.snapshot.matrix(APPLIED_TO), pool.side)
        return from_factors(pool, chosen, similar_items(chosen, options))

    return scores


def similar_items(chosen: sparse.csr_array, options: KnnOptions) -> sparse.csr_array:
    """From [users, items] to [items, items]: in each row, the shrunk cosines to its nearest items."""
    shrunk = scale_columns(chosen, inverse(chosen.sum(axis=0) + options.shrink, 0.5))
    model = ItemItemRecommender(min(options.neighbours, chosen.shape[1]))
    model.fit(sparse.csr_matrix(shrunk, dtype=float), show_progress=False)
    return sparse.csr_array(model.similarity, dtype=np.float32)


def choices(applied: sparse.csr_array, side: NodeType) -> sparse.csr_array:
    """From [members, jobs] to [users, items], where a user is whoever a list is for."""
    return flipped(applied) if side == JOB else applied


def from_factors(pool: Pool, users: np.ndarray, items: np.ndarray) -> Products:
    """Both have a row for every node of their type."""
    members, jobs = pool.pair(users, items)
    return Products(pool, members, take(jobs, pool.jobs.rows))
