"""Live lists as they leave the product: re-ranked where the settings ask for it. This imports torch."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from app.workflows import grouping, models, ranking, showing
from app.workflows.requests import Posting, Request
from app.workspace import Workspace
from graphdb import drafts, listing, pools
from graphdb.connection import Row
from graphdb.schema import ID_COLUMNS, JOB, NodeType
from ml.fairness.reranking import depth, reranked
from ml.recommenders.protocol import Scores
from ml.recommenders.registry import Spec

EXPORT_COLUMNS = ["job_id", "member_id", "rank", "score"]


def one_list(
    workspace: Workspace, side: NodeType, query: str | Posting, request: Request
) -> tuple[list[Row], int]:
    """The list, and how many the location filter removed."""
    scores, queries = ranking.scores(workspace, side, query, request)
    frames = _ordered(workspace, scores, request.top, queries)
    rows = [row | {"csagnn_score": row.get("csagnn_score")} for f in frames for row in f.to_dict("records")]
    return rows, int(scores.pool.too_far(queries)[0])


def export(workspace: Workspace, side: NodeType, top: int, model: str, out: Path) -> int:
    """Write a list for every open job, or every discoverable member. Returns the number of rows."""
    written, (owner, entry) = 0, ID_COLUMNS[side]
    with drafts.replacing(out) as draft:
        barred = pools.off_limits(workspace.graph) if side == JOB else ()
        scores, _ = ranking.scores(workspace, side, None, Request(top, model, barred=barred))
        version = models.require_published(workspace).version if Spec.parse(model).published else None
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(",".join(EXPORT_COLUMNS) + "\n")
            for frame in _ordered(workspace, scores, top):
                by_owner = (frame := _discoverable(workspace, frame)).groupby(owner, sort=False)
                shown = ((id, tuple(entries)) for id, entries in by_owner[entry])
                showing.log(workspace, showing.Via.export, model, version, side, shown)
                frame = frame.assign(rank=by_owner.cumcount() + 1)[EXPORT_COLUMNS].round(6)
                frame.to_csv(file, header=False, index=False, lineterminator="\n")
                written += len(frame)
    return written


def _ordered(
    workspace: Workspace, scores: Scores, top: int, queries: np.ndarray | None = None
) -> Iterator[pd.DataFrame]:
    if scores.pool.side != JOB or (groups := grouping.balanced_by(workspace)) is None:
        return scores.lists(top, queries)
    frames = (_discoverable(workspace, frame) for frame in scores.lists(depth(top), queries))
    return reranked(frames, scores.pool, groups, top)


def _discoverable(workspace: Workspace, frame: pd.DataFrame) -> pd.DataFrame:
    """A kept matcher may not have seen an opt-out."""
    ids = frame["member_id"]
    return frame[ids.isin(list(listing.names(workspace.graph, ids.unique().tolist())))]
