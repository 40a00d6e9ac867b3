"""The report of `nearhire evaluate`."""

from collections.abc import Sequence
from html import escape

import plotly.graph_objects as go

from app.reports import render
from ml.evaluation.comparison import Comparison, Table
from ml.evaluation.estimates import EVERYONE, Estimate
from ml.evaluation.exam import NEW_JOBS, THIN_PROFILES, THIN_SKILLS, THIN_WORDS
from ml.evaluation.plan import Plan, Task
from ml.recommenders.registry import MODELS, Spec

_GROUPS = {
    EVERYONE: "Everything that was held out.",
    NEW_JOBS: "Jobs for which the models saw no application.",
    THIN_PROFILES: f"Members with fewer than {THIN_WORDS} words and {THIN_SKILLS} skills.",
}
_MARGIN = {"l": 10, "r": 10, "t": 30, "b": 45}


def report(plan: Plan, comparisons: Sequence[Comparison]) -> str:
    sections = []
    for comparison in comparisons:
        tables, metrics = comparison.tables(plan), plan.metrics(comparison.task)
        matching = comparison.task == Task.matching
        figures = [_ranges(tables, metrics[0])] if tables else []
        if tables and matching and plan.swept:
            figures.insert(0, _curves(tables[EVERYONE], metrics[0], plan.swept))
        sections.append(
            {
                "comparison": comparison,
                "metrics": metrics,
                "figures": figures,
                "tables": tables,
                "gaps": {group: _gaps(table, metrics[0]) for group, table in tables.items()},
                "absent": [group for group in _GROUPS if matching and tables and group not in tables],
            }
        )
    about = {spec.name: MODELS[spec.name].about for spec in plan.models if Task.matching in plan.tasks}
    return render("evaluation.html", plan=plan, sections=sections, groups=_GROUPS, about=about)


def _gaps(table: Table, metric: str) -> dict[str, Estimate]:
    """Each model against the first, on the same queries."""
    found = [(model, figures[metric]) for model, figures in table.items() if metric in figures]
    return {model: estimate - found[0][1] for model, estimate in found[1:]}


def _ranges(tables: dict[str, Table], metric: str) -> go.Figure:
    figure = go.Figure()
    for group, table in tables.items():
        found = {escape(model): figures[metric] for model, figures in table.items() if metric in figures}
        values, errors = _with_errors(list(found.values()))
        figure.add_bar(name=group, x=values, y=list(found), error_x=errors, orientation="h")
    return figure.update_layout(
        height=110 + len(tables[EVERYONE]) * (14 + 12 * len(tables)),
        margin=_MARGIN,
        xaxis={"title": metric, "showgrid": True},
        yaxis={"autorange": "reversed", "automargin": True},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
    )


def _curves(table: Table, metric: str, option: str) -> go.Figure:
    """A line for each model, over the values of the swept option."""
    lines: dict[str, list[tuple[float | str, Estimate]]] = {}
    for model, figures in table.items():
        spec = Spec.parse(model)
        if option in spec.given:
            name = Spec(spec.name, {key: value for key, value in spec.given.items() if key != option})
            value = getattr(spec.options, option)
            place = value if type(value) in (int, float) else escape(spec.given[option])
            lines.setdefault(escape(str(name)), []).append((place, figures[metric]))
    figure = go.Figure()
    for line, points in lines.items():
        places, estimates = zip(*sorted(points, key=lambda point: point[0]), strict=True)
        values, errors = _with_errors(estimates)
        figure.add_scatter(name=line, x=places, y=values, error_y=errors, mode="lines+markers")
    return figure.update_layout(
        height=380, margin=_MARGIN, xaxis_title=option, yaxis_title=metric, showlegend=True
    )


def _with_errors(estimates: Sequence[Estimate]) -> tuple[list[float], dict[str, object]]:
    spans = [(e.value, *(e.interval or (e.value, e.value))) for e in estimates]
    below, above = [value - low for value, low, _ in spans], [high - value for value, _, high in spans]
    return [value for value, *_ in spans], {"array": above, "arrayminus": below, "thickness": 1, "width": 3}
