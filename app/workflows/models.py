"""The trained models: what the graph records of them, and the matcher that ranks with the current one."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from app.workspace import Workspace
from graphdb import job_edits, registry, revision
from graphdb.errors import NearhireError
from graphdb.schema import JOB, MEMBER, Relation
from ml.config import Device, MatchingConfig
from ml.report import Report

if TYPE_CHECKING:
    from ml.cluster.workers import Cluster
    from ml.matcher import Matcher
    from ml.material import Material


_SCORING_SETTINGS = ("location_filter", "commute_km", "stored_candidates", "stored_jobs", "exact_pairs")
"""Those that apply with no training."""


@dataclass(frozen=True)
class Published:
    version: str
    trained_at: datetime
    config: MatchingConfig
    """The model's, with the location settings and list lengths that the stored lists were made with."""
    report: Report
    fingerprint: str
    """Of the snapshot that the stored lists were worked out from."""
    stale: bool
    """Whether the graph has changed since. The stored lists are then out of date, and matching is live."""
    revision: str
    """The graph's token at that time."""
    current: bool
    usable: bool
    """Whether the graph has its files."""
    reviewed_at: datetime
    """When it was trained or restored, or last held its place against a new model."""
    sketch: dict[str, list[int]]
    """Of the graph at that time."""
    entries: int | None
    """How many the stored lists had in all."""


def history(workspace: Workspace) -> list[Published]:
    """The models that are kept, the one that was current last first."""
    token = revision.current(workspace.graph)
    return [
        Published(
            node["id"],
            node["trained_at"].to_native(),
            MatchingConfig.model_validate_json(node["config"]),
            Report.model_validate_json(node["report"]),
            node.get("fingerprint", ""),
            stale=node["revision"] != token,
            revision=node["revision"],
            current=node["current"],
            usable=node["usable"],
            reviewed_at=(node.get("reviewed_at") or node["trained_at"]).to_native(),
            sketch=json.loads(node.get("sketch", "{}")),
            entries=node.get("entries"),
        )
        for node in registry.models(workspace.graph)
    ]


def published(workspace: Workspace) -> Published | None:
    return next(iter(history(workspace)), None)


def require_published(workspace: Workspace) -> Published:
    if not (model := published(workspace)):
        raise NearhireError("No model has been trained yet. Run `nearhire train`.")
    return model


def scoring_config(workspace: Workspace, model: Published) -> MatchingConfig:
    """What the model's stored lists should be made with now."""
    now = workspace.settings.matching
    return model.config.model_copy(update={name: getattr(now, name) for name in _SCORING_SETTINGS})


def material(
    workspace: Workspace,
    config: MatchingConfig,
    device: Device,
    cluster: "Cluster | None" = None,
    *,
    past: bool = True,
    **where: object,
) -> "Material":
    """The graph as it is now, ready for the models. Without `past` it can be scored but not trained on."""
    from ml.material import Material
    from ml.neural.device import choose
    from ml.store.export import export_snapshot

    chosen = choose(Device.auto if cluster and device == Device.cuda else device)  # the GPUs may all be there
    snapshot = export_snapshot(workspace.graph, config.text.columns, where, past=past)
    return Material(snapshot, config, workspace.cache / "text.sqlite", chosen, cluster)


def opened(workspace: Workspace, version: str, material: "Material") -> "Matcher":
    from ml.matcher import Matcher
    from ml.model import Model

    if not (files := registry.files(workspace.graph, version)):
        raise NearhireError(f"The files of model {version} are missing. Run `nearhire train` again.")
    return Matcher(Model.from_bytes(*files, material.device), material)


_matchers: WeakKeyDictionary[Workspace, tuple[tuple[str, ...], "Matcher"]] = WeakKeyDictionary()
_loading = threading.Lock()


def matcher(workspace: Workspace) -> "Matcher":
    """The current model on the current graph. It is kept with the workspace until either changes."""
    with _loading:
        current = require_published(workspace)
        state = (current.version, current.fingerprint, revision.current(workspace.graph))
        if workspace not in _matchers or _matchers[workspace][0] != state:
            _matchers.pop(workspace, None)
            graph = material(workspace, current.config, Device.auto, past=False)
            _matchers[workspace] = state, opened(workspace, current.version, graph)
        return _matchers[workspace][1]


def before_job_edits(workspace: Workspace) -> tuple["Matcher", set[str]] | None:
    """The kept matcher, if all that it has missed is edits of single jobs, and those jobs' ids."""
    if not (kept := _matchers.get(workspace)):
        return None
    (version, _, token), matcher = kept
    edited = job_edits.since(workspace.graph, token)
    return (matcher, edited) if edited and version == require_published(workspace).version else None


def reconsider(workspace: Workspace, job_id: str, member_id: str, answers: Sequence[Relation]) -> None:
    """Drop the kept matcher if it has read one of these answers for the pair, which was just taken back."""
    with _loading:
        if workspace in _matchers:
            snapshot = _matchers[workspace][1].snapshot
            pair = snapshot.find(MEMBER, [member_id])[0], snapshot.find(JOB, [job_id])[0]
            if min(pair) >= 0 and any(snapshot.matrix(answer)[pair] for answer in answers):
                del _matchers[workspace]
