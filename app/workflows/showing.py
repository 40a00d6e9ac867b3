"""Logging the lists that are shown. A log that cannot be written holds no list back."""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache

from app.workspace import Workspace
from graphdb import list_log
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.list_log import List, Showing
from graphdb.schema import JOB, NodeType


class Via(StrEnum):
    match = "match"
    explorer = "explorer"
    export = "export"


def log(
    workspace: Workspace, via: Via, model: str, version: str | None, side: NodeType, lists: Iterable[List]
) -> None:
    """`version` is None for a model that was fitted for the occasion."""
    settings, filled = workspace.settings, tuple(one for one in lists if one[1])
    reranked = side == JOB and bool(settings.fairness.attribute)
    showing = Showing(datetime.now(UTC).date(), via.value, str(model), version, side.label, reranked)
    try:
        write = _write_once if via == Via.explorer else _write
        write(workspace.graph, showing, filled, settings.list_log_days)
    except NearhireError as error:
        logging.getLogger(__name__).warning("This list is missing from the log of shown lists. %s", error)


def expire(workspace: Workspace) -> None:
    """Enforce the retention period. With nothing to delete, it writes nothing."""
    list_log.expire(workspace.graph, workspace.settings.list_log_days)


def _write(graph: Graph, showing: Showing, lists: tuple[List, ...], days: int) -> None:
    if days:
        list_log.write(graph, showing, lists)
    list_log.expire(graph, days)


_write_once = lru_cache(maxsize=256)(_write)
"""The explorer draws the same list again at every click."""
