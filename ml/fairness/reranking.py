"""Re-ranking lists of people, so that each group has its share of the pool at every depth."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from graphdb.schema import MEMBER
from ml.pool import Pool

_FEWEST_CANDIDATES, _CANDIDATES_PER_PLACE = 100, 4


def depth(top: int) -> int:
    """How many of the model's best compete for `top` places. Nobody is lifted from further down."""
    return max(_FEWEST_CANDIDATES, _CANDIDATES_PER_PLACE * top)


def order(groups: np.ndarray, sizes: np.ndarray, top: int) -> np.ndarray:
    """The positions in `groups`, which are the candidates' from the best down, that take the `top` places.

    `sizes` counts each group in the pool. For every k, the first k places hold at least k times a group's
    share of its candidates, rounded down, or all that it has. Each place goes to the best candidate who
    leaves that possible.
    """
    depths = np.arange(1, len(groups) + 1)
    owed = np.minimum(
        depths[:, None] * sizes // max(1, sizes.sum()), np.bincount(groups, minlength=len(sizes))
    )
    waiting, chosen = np.ones(len(groups), bool), []
    for place in range(min(top, len(groups))):
        tight = np.flatnonzero(owed[place:].clip(min=0).sum(axis=1) >= depths[place:] - place)
        best = int(np.argmax(waiting & (owed[place + tight[0], groups] > 0) if len(tight) else waiting))
        chosen.append(best)
        waiting[best] = False
        owed[:, groups[best]] -= 1
    return np.array(chosen, int)


def reranked(
    frames: Iterable[pd.DataFrame], pool: Pool, groups: pd.Series, top: int
) -> Iterator[pd.DataFrame]:
    """Frames of the pool's jobs' whole lists, `depth` long, cut to `top`. `groups` is by member id.

    People whose group is unknown are a group too, so that not answering costs nobody a place.
    """
    members, jobs = pd.Index(pool.snapshot.nodes[MEMBER]["id"]), pd.Index(pool.jobs.table["id"])
    codes, names = pd.factorize(groups.reindex(members), use_na_sentinel=False)
    for frame in filter(len, frames):
        listed, kept = codes[members.get_indexer(frame["member_id"])], []
        for job, rows in frame.groupby("job_id", sort=False).indices.items():
            query = np.array([jobs.get_loc(job)])
            sizes = np.bincount(codes[pool.allowed(query)[0]], minlength=len(names))
            kept.append(rows[order(listed[rows], sizes, top)])
        yield frame.iloc[np.concatenate(kept)].assign(
            rank=np.concatenate([1 + np.arange(len(k)) for k in kept])
        )
