"""The two metapaths, derived from applications: CO_APPLY joins members, CO_APPLIED joins jobs."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphdb.schema import CO_APPLIED, CO_APPLY, Relation

CAP = 20
"""The most metapath edges that a node has."""


class Metapath(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    """Always greater than `source`."""
    weight: np.ndarray
    """How many jobs two members share, or how many applicants two jobs share."""


def derive(members: np.ndarray, jobs: np.ndarray, cap: int = CAP) -> dict[Relation, Metapath]:
    """Both metapaths of the applications `(members[i], jobs[i])`, in time linear in their number.

    The result depends on the order of the node numbers but not on their values, so callers that
    number nodes by sorted id get the same edges.
    """
    shape = (members.max(initial=0) + 1, jobs.max(initial=0) + 1)
    applied = sparse.csr_array((np.ones(len(members), bool), (members, jobs)), shape)
    return {CO_APPLY: _sharing(applied, cap), CO_APPLIED: _sharing(applied.T.tocsr(), cap)}


def _sharing(groups_of: sparse.csr_array, cap: int) -> Metapath:
    """Join rows that share a column. Within a column, a row meets only the `cap` rows after it."""
    count = groups_of.shape[0]
    by_group = groups_of.tocsc()
    node = by_group.indices.astype(np.int64)
    group = np.repeat(np.arange(by_group.shape[1]), np.diff(by_group.indptr))
    met = [(node[:-gap] * count + node[gap:])[group[:-gap] == group[gap:]] for gap in range(1, cap + 1)]
    pairs, first, meetings = np.unique(np.concatenate(met), return_index=True, return_counts=True)
    gap = np.searchsorted(np.cumsum([len(found) for found in met]), first, side="right")

    # Among equally strong ties the nearest go first: both ends then agree, and a crowd keeps its full cap.
    ends = np.stack(np.divmod(pairs[np.lexsort((gap, -meetings))], count), axis=1)
    source, target = ends[(_occurrence(ends.ravel()).reshape(-1, 2) < cap).all(axis=1)].T
    weight = groups_of[source].multiply(groups_of[target]).sum(axis=1)
    return Metapath(source, target, weight)


def _occurrence(values: np.ndarray) -> np.ndarray:
    """How many times each value has appeared before its position."""
    order = np.argsort(values, kind="stable")
    counts = np.bincount(values)
    seen = np.empty_like(order)
    seen[order] = np.arange(len(values)) - np.repeat(np.cumsum(counts) - counts, counts)
    return seen
