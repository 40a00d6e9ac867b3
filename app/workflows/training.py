"""Export, train, score and write back; and the refresh, which does so with the model that there is."""

import secrets
import shutil
from datetime import UTC, datetime
from enum import StrEnum

from app.workflows import models
from app.workspace import Workspace
from graphdb import publishing, revision
from graphdb.errors import NearhireError
from ml import training
from ml.config import Device
from ml.matcher import Matcher
from ml.model import Model
from ml.neural.hetero import HeteroData, hetero_data
from ml.store.write_back import write_back

_KEPT_MODELS = 3


class Outcome(StrEnum):
    unchanged = "unchanged"
    rescored = "rescored"
    trained = "trained"


def train(workspace: Workspace, device: Device = Device.auto) -> models.Published:
    _require_data(workspace)
    with workspace.writing():
        token = revision.current(workspace.graph)
        material = models.material(workspace, workspace.settings.matching, device)
        model = training.train(material)

        version = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        folder = models.model_folder(workspace, version)
        model.save(folder)
        _publish(workspace, Matcher(model, material), version, token)

        older = sorted(card.parent for card in folder.parent.glob("*/model.json") if card.parent != folder)
        for unwanted in older[: 1 - _KEPT_MODELS]:
            shutil.rmtree(unwanted)
    return models.require_published(workspace)


def refresh(workspace: Workspace, device: Device = Device.auto, *, retrain: bool = False) -> Outcome:
    """Bring the embeddings and stored lists up to date with the graph, whoever changed it."""
    _require_data(workspace)
    with workspace.writing():
        current = models.published(workspace)
        if retrain or not current or (current.stale and not current.report.csagnn_trained):
            train(workspace, device)
            return Outcome.trained
        token = revision.current(workspace.graph)
        material = models.material(workspace, current.config, device)
        if material.snapshot.fingerprint == current.fingerprint and not current.stale:
            return Outcome.unchanged
        model = Model.load(models.model_folder(workspace, current.version), material.device)
        _publish(workspace, Matcher(model, material), current.version, token)
        return Outcome.rescored


def export_graph(workspace: Workspace, **where: object) -> HeteroData:
    """The graph for PyG, with encoded text as `x`. `industry="Finance"` keeps only such members and jobs."""
    material = models.material(workspace, workspace.settings.matching, Device.auto, **where)
    return hetero_data(material.snapshot, material.texts.means)


def _require_data(workspace: Workspace) -> None:
    if workspace.server and workspace.server.is_new:
        raise NearhireError(f"There is no data in {workspace.home} yet. Run `nearhire load` first.")


def _publish(workspace: Workspace, matcher: Matcher, version: str, token: str) -> None:
    """The `Model` node is written last, so a run that is cut short is done again by the next."""
    write_back(workspace.graph, matcher, version)
    card = matcher.model.card
    facts = {
        "config": card.config.model_dump_json(),
        "report": card.report.model_dump_json(),
        "revision": token,
        "fingerprint": matcher.snapshot.fingerprint,
    }
    publishing.publish_model(workspace.graph, version, facts)
