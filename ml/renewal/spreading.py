"""Work on a side's lists, spread over the cluster where there is one."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np

from graphdb.schema import NodeType
from ml.matcher import Matcher, Ranking
from ml.ranker.pairs import Pairs

Lists = TypeVar("Lists", np.ndarray, Pairs)


def spread(work: Callable[[Ranking, Lists], Pairs], ranking: Ranking, lists: Lists, doing: str) -> Pairs:
    """`work(ranking, lists)`, in which no list may depend on another.

    `ranking` is what `Matcher.ranking` gives by default, and `lists` are queries or their pairs.
    """
    matcher, side = ranking.matcher, ranking.pool.side
    cut, count = (lists.rows, len(lists.queries)) if isinstance(lists, Pairs) else (lists.take, len(lists))
    if not (count and (cluster := matcher.material.cluster)):
        return work(ranking, lists)
    matcher.material.encode_for(matcher.model.whin, matcher.model.card.config.csagnn)
    title = f"{doing} for {side.label.lower()}s"
    return Pairs.join(list(cluster.map(partial(_on_worker, work, side), matcher, cut, count, title)))


def _on_worker(
    work: Callable[[Ranking, Lists], Pairs], side: NodeType, matcher: Matcher, lists: Lists
) -> Pairs:
    return work(_ranking(matcher, side), lists)


_ranking = lru_cache(1)(Matcher.ranking)
