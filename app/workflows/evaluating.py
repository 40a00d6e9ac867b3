"""Comparing models on the user's own data. It reads the graph, and writes only its report."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from app.workflows import inventory, models
from app.workspace import Workspace
from graphdb import drafts
from graphdb.connection import Row
from graphdb.errors import NearhireError
from ml.config import Device
from ml.evaluation.plan import Plan

if TYPE_CHECKING:
    from ml.evaluation.comparison import Comparison

_FIGURE = dict.fromkeys(("group", "metric", "value", "low", "high", "queries"))


def report_file(workspace: Workspace) -> Path:
    """The latest report, which holds no member's id or name."""
    return workspace.home / "reports" / "evaluation.html"


def evaluate(workspace: Workspace, plan: Plan, device: Device = Device.auto) -> list["Comparison"]:
    if inventory.is_empty(workspace):
        raise NearhireError("There is nothing to evaluate on yet. Run `nearhire load` first.")

    from app.reports.evaluation import report
    from ml.evaluation.comparison import compare

    comparisons = list(compare(models.material(workspace, workspace.settings.matching, device), plan))
    if not any(comparison.outcomes for comparison in comparisons):
        raise NearhireError(comparisons[0].method)
    with drafts.replacing(report_file(workspace)) as draft:
        draft.write_text(report(plan, comparisons), "utf-8")
    return comparisons


def records(comparisons: Sequence["Comparison"]) -> Iterator[Row]:
    """One for each figure, and one for each model that has none."""
    for comparison in comparisons:
        for model, outcome in comparison.outcomes.items():
            about = {"task": comparison.task.value, "industry": comparison.industry, "model": model}
            rest = {
                "seeds": len(outcome.runs),
                "seconds": round(outcome.seconds, 1),
                "reason": outcome.reason,
            }
            if outcome.reason:
                yield about | _FIGURE | rest
            for (group, metric), estimate in outcome.marks.items():
                figure = (
                    group,
                    metric,
                    estimate.value,
                    *(estimate.interval or (None, None)),
                    estimate.queries,
                )
                yield about | dict(zip(_FIGURE, figure, strict=True)) | rest
