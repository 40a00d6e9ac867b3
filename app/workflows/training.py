"""Training a model and publishing it, and going back to an earlier one."""

import json
import secrets
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from app.workflows import models
from app.workflows.publishing import Outcome, Run, Summary, recorded
from app.workspace import Workspace
from graphdb.connection import Row
from graphdb.errors import NearhireError
from ml import training
from ml.cluster.joining import joined
from ml.config import Device
from ml.matcher import Matcher
from ml.neural.hetero import HeteroData, hetero_data
from ml.renewal.drift import sketch

if TYPE_CHECKING:
    from ml.cluster.workers import Cluster


def train(workspace: Workspace, device: Device = Device.auto) -> models.Published:
    """The new model is published however it compares, as it was asked for."""
    with recorded(workspace, "train") as run, joined(workspace.settings.cluster, device) as cluster:
        publish_new(run, trained(workspace, device, cluster))
    return models.require_published(workspace)


def trained(workspace: Workspace, device: Device, cluster: "Cluster | None" = None) -> Matcher:
    material = models.material(workspace, workspace.settings.matching, device, cluster)
    return Matcher(training.train(material), material)


def publish_new(run: Run, matcher: Matcher) -> None:
    version = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    run.publish(matcher, version, exact=True, sketch=json.dumps(sketch(matcher.snapshot)))
    run.summary.outcome = Outcome.trained


def restore(workspace: Workspace, version: str | None = None, device: Device = Device.auto) -> Summary:
    """Make a kept model current, by default the previous one, and score the graph as it is now with it."""
    with recorded(workspace, "restore") as run:
        kept = [model for model in models.history(workspace) if model.usable]
        wanted = (m for m in kept if (m.version == version if version else not m.current))
        if not (model := next(wanted, None)):
            which = f"model '{version}'" if version else "earlier model"
            raise NearhireError(
                f"There is no {which} to restore. `nearhire model list` shows those that are kept."
            )
        material = models.material(workspace, models.scoring_config(workspace, model), device, past=False)
        matcher = models.opened(workspace, model.version, material)
        run.publish(matcher, model.version, exact=True, **reviewed(matcher))
        run.summary.outcome = Outcome.restored
    return run.summary


def reviewed(matcher: Matcher) -> Row:
    """What to record of a model that was chosen again, so that the next refresh does not retrain at once."""
    return {"reviewed_at": datetime.now(UTC), "sketch": json.dumps(sketch(matcher.snapshot))}


def export_graph(workspace: Workspace, **where: object) -> HeteroData:
    """The graph for PyG, with encoded text as `x`. `industry="Finance"` keeps only such members and jobs."""
    material = models.material(workspace, workspace.settings.matching, Device.auto, None, past=False, **where)
    return hetero_data(material.snapshot, material.texts.means)
