"""Export, train, score and write back."""

import secrets
import shutil
from datetime import UTC, datetime

from app.workflows import models
from app.workspace import Workspace
from graphdb import publishing, revision
from graphdb.errors import NearhireError
from ml import training
from ml.config import Device
from ml.matcher import Matcher
from ml.neural.hetero import HeteroData, hetero_data
from ml.store.write_back import write_back

_KEPT_MODELS = 3


def train(workspace: Workspace, device: Device = Device.auto) -> models.Published:
    if workspace.server and workspace.server.is_new:
        raise NearhireError(f"There is no data in {workspace.home} yet. Run `nearhire load` first.")
    with workspace.writing():
        graph, config = workspace.graph, workspace.settings.matching
        token = revision.current(graph)
        material = models.material(workspace, config, device)
        model = training.train(material)

        version = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        folder = models.model_folder(workspace, version)
        model.save(folder)
        write_back(graph, Matcher(model, material), version)
        facts = {"config": config.model_dump_json(), "report": model.card.report.model_dump_json()}
        publishing.publish_model(graph, version, facts | {"revision": token})

        older = sorted(saved.parent for saved in folder.parent.glob("*/model.json") if saved.parent != folder)
        for unwanted in older[: 1 - _KEPT_MODELS]:
            shutil.rmtree(unwanted)
    return models.require_published(workspace)


def export_graph(workspace: Workspace, **where: object) -> HeteroData:
    """The graph for PyG, with encoded text as `x`. `industry="Finance"` keeps only such members and jobs."""
    material = models.material(workspace, workspace.settings.matching, Device.auto, **where)
    return hetero_data(material.snapshot, material.texts.means)
