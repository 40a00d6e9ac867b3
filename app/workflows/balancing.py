"""Live lists as they leave the product: re-ranked where the settings ask for it. This imports torch."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from app.workflows import grouping, models, ranking, showing
from app.workflows.requests import Posting, Request
from app.workspace import Workspace
from graphdb import listing
from graphdb.connection import Row
from graphdb.schema import JOB, NodeType
from ml.config import ModelName
from ml.fairness.reranking import depth, reranked
from ml.recommenders.protocol import Scores
from ml.recommenders.registry import Spec


def one_list(
    workspace: Workspace, side: NodeType, query: str | Posting, request: Request
) -> tuple[list[Row], int]:
    """The list, and how many the location filter removed."""
    if side != JOB or (groups := grouping.balanced_by(workspace)) is None:
        return ranking.one_list(workspace, side, query, request)
    found, too_far = ranking.one_list(workspace, side, query, replace(request, top=depth(request.top)))
    model = request.model if Spec.parse(request.model).published else ModelName.ranker  # not fitted twice
    pool = ranking.prepare(workspace, side, query, replace(request, model=model))[0].pool
    frames = reranked(
        [_discoverable(workspace, pd.DataFrame(found))] if found else [], pool, groups, request.top
    )
    return [row for frame in frames for row in frame.to_dict("records")], too_far


def exported(workspace: Workspace, scores: Scores, top: int, model: str) -> Iterator[pd.DataFrame]:
    """`scores.lists(top)`, without whoever has just opted out, re-ranked and logged."""
    pool = scores.pool
    groups = grouping.balanced_by(workspace) if pool.side == JOB else None
    version = models.require_published(workspace).version if Spec.parse(model).published else None
    owner, entry = showing.ID_COLUMNS[pool.side]
    frames = (
        _discoverable(workspace, frame) for frame in scores.lists(top if groups is None else depth(top))
    )
    for frame in frames if groups is None else reranked(frames, pool, groups, top):
        by_owner = frame.groupby(owner, sort=False)
        shown = ((id, tuple(entries)) for id, entries in by_owner[entry])
        showing.log(workspace, showing.Via.export, model, version, pool.side, shown)
        yield frame.assign(rank=by_owner.cumcount() + 1)


def _discoverable(workspace: Workspace, frame: pd.DataFrame) -> pd.DataFrame:
    ids = frame["member_id"]
    return frame[ids.isin(list(listing.names(workspace.graph, ids.unique().tolist())))]
