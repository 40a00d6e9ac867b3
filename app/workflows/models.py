"""The published model: what the graph records of it, and the matcher that ranks with it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from app.workspace import Workspace
from graphdb import publishing, revision
from graphdb.errors import NearhireError
from graphdb.schema import JOB, MEMBER, Relation
from ml.config import Device, MatchingConfig
from ml.report import Report

if TYPE_CHECKING:
    from ml.matcher import Matcher
    from ml.material import Material


@dataclass(frozen=True)
class Published:
    version: str
    trained_at: datetime
    config: MatchingConfig
    report: Report
    fingerprint: str
    """Of the snapshot that the stored lists were worked out from."""
    stale: bool
    """Whether the graph has changed since. The stored lists are then out of date, and matching is live."""


def published(workspace: Workspace) -> Published | None:
    token = revision.current(workspace.graph)
    if not (node := publishing.current_model(workspace.graph)):
        return None
    return Published(
        node["id"],
        node["trained_at"].to_native(),
        MatchingConfig.model_validate_json(node["config"]),
        Report.model_validate_json(node["report"]),
        node.get("fingerprint", ""),
        stale=node["revision"] != token,
    )


def require_published(workspace: Workspace) -> Published:
    if not (model := published(workspace)):
        raise NearhireError("No model has been trained yet. Run `nearhire train`.")
    return model


def model_folder(workspace: Workspace, version: str) -> Path:
    return workspace.home / "models" / version


def material(workspace: Workspace, config: MatchingConfig, device: Device, **where: object) -> "Material":
    """The graph as it is now, ready for the models."""
    from ml.material import Material
    from ml.neural.device import choose
    from ml.store.export import export_snapshot

    chosen = choose(device)
    snapshot = export_snapshot(workspace.graph, config.text.columns, where)
    return Material(snapshot, config, workspace.home / "cache" / "text.sqlite", chosen)


_matchers: WeakKeyDictionary[Workspace, tuple[tuple[str, ...], "Matcher"]] = WeakKeyDictionary()
_loading = threading.Lock()


def matcher(workspace: Workspace) -> "Matcher":
    """The current model on the current graph. It is kept with the workspace until either changes."""
    with _loading:
        current = require_published(workspace)
        state = (current.version, current.fingerprint, revision.current(workspace.graph))
        if workspace not in _matchers or _matchers[workspace][0] != state:
            from ml.matcher import Matcher
            from ml.model import Model

            _matchers.pop(workspace, None)
            graph = material(workspace, current.config, Device.auto)
            model = Model.load(model_folder(workspace, current.version), graph.device)
            _matchers[workspace] = state, Matcher(model, graph)
        return _matchers[workspace][1]


def reconsider(workspace: Workspace, job_id: str, member_id: str, answers: Sequence[Relation]) -> None:
    """Drop the kept matcher if it has read one of these answers for the pair, which was just taken back."""
    with _loading:
        if workspace in _matchers:
            snapshot = _matchers[workspace][1].snapshot
            pair = snapshot.find(MEMBER, [member_id])[0], snapshot.find(JOB, [job_id])[0]
            if min(pair) >= 0 and any(snapshot.matrix(answer)[pair] for answer in answers):
                del _matchers[workspace]
