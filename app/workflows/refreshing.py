"""The scheduled job: bring embeddings and lists up to date with the graph, and retrain when that is due."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from app.workflows import erasing, loading, models, showing, training
from app.workflows.publishing import Outcome, Run, Summary, recorded, stored_entries
from app.workspace import Workspace
from graphdb import revision, runs
from graphdb.bulk.writing import write
from graphdb.schema import JOB
from ml.cluster.joining import joined
from ml.config import Device
from ml.material import Material
from ml.renewal.config import RefreshConfig
from ml.renewal.contest import contest
from ml.renewal.drift import changed_shares, sketch

if TYPE_CHECKING:
    from ml.cluster.workers import Cluster


def refresh(
    workspace: Workspace,
    device: Device = Device.auto,
    *,
    retrain: bool = False,
    exact: bool = False,
    wait: float | None = None,
) -> Summary:
    """`exact` ranks and writes everything, with no tolerance."""
    with workspace.writing(wait):
        erasing.catch_up(workspace, wait)
        with recorded(workspace, "refresh", wait) as run:
            showing.expire(workspace)
            with joined(workspace.settings.cluster, device) as cluster:
                if (current := models.published(workspace)) and current.usable:
                    _refresh(run, current, device, cluster, retrain, exact)
                else:
                    run.summary.reason = "there was no model"
                    training.publish_new(run, training.trained(workspace, device, cluster))
    return run.summary


def _refresh(
    run: Run, current: models.Published, device: Device, cluster: "Cluster | None", retrain: bool, exact: bool
) -> None:
    workspace, summary = run.workspace, run.summary
    config = models.scoring_config(workspace, current)
    material = models.material(workspace, config, device, cluster, past=False)
    summary.model_version = current.version
    summary.reason = (
        "it was asked for" if retrain else _why_retrain(current, material, workspace.settings.refresh)
    )
    if not (summary.reason or exact) and _up_to_date(workspace, current, material):
        summary.outcome = Outcome.unchanged
        return
    with ThreadPoolExecutor(1) as background:
        checking = background.submit(loading.outdated_metapaths, workspace.graph)
        matcher, facts = models.opened(workspace, current.version, material), {}
        matcher.scene.embeddings(JOB)  # encodes the new text while the server reads
    if outdated := checking.result():
        write(run.lease, outdated)
        run = replace(run, token=revision.current(workspace.graph))

    if summary.reason:
        new = training.trained(workspace, device, cluster)
        if verdict := contest(new, matcher):
            summary.new_ndcg, summary.current_ndcg = verdict.new_ndcg, verdict.current_ndcg
        if not (verdict and verdict.worse):
            training.publish_new(run, new)
            return
        facts = training.reviewed(matcher)
    elif not current.sketch:
        facts = training.reviewed(matcher) | {"reviewed_at": current.reviewed_at}
    run.publish(matcher, current.version, exact=exact, **facts)
    summary.outcome = Outcome.rejected if summary.reason else Outcome.rescored


def _why_retrain(current: models.Published, material: Material, config: RefreshConfig) -> str | None:
    if datetime.now(UTC) - current.reviewed_at > timedelta(config.max_model_days):
        return f"the model was over {config.max_model_days:g} days old"
    if material.snapshot.count(JOB) and not current.report.csagnn_trained and current.stale:
        return "the model had no job to learn from"
    for kind, share in changed_shares(current.sketch, sketch(material.snapshot)).items():
        if share > config.max_change:
            return f"{share:.0%} of the {kind} had changed"
    return None


def _up_to_date(workspace: Workspace, current: models.Published, material: Material) -> bool:
    return (
        (current.fingerprint, current.config) == (material.snapshot.fingerprint, material.config)
        and not current.stale
        and current.entries == stored_entries(workspace)
        and runs.last_finished(workspace.graph)
    )
