"""The audit's report."""

from html import escape
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

from app.reports import render
from app.workflows.auditing import ABOVE_MEDIAN, SELECTED, WITHIN_REACH, Audit
from graphdb import drafts
from ml.fairness import findings, groups, leakage, outcomes


def write(audit: Audit, out: Path) -> None:
    sections = [
        {
            "attribute": attribute,
            "figure": _ratios(rows[(rows["measure"] == SELECTED) & rows["ratio"].notna()]),
            "tables": {
                measure: _side_by_side(rows[rows["measure"] == measure])
                for measure in (SELECTED, ABOVE_MEDIAN, WITHIN_REACH)
            },
        }
        for attribute, rows in audit.rates.groupby("attribute", sort=False)
    ]
    page = render(
        "audit.html",
        audit=audit,
        sections=sections,
        leakage=_side_by_side(audit.leakage),
        alarms=(*findings.ALARMS, leakage.PREDICTABLE),
        groups=groups,
        scored=outcomes.SCORED,
    )
    with drafts.replacing(out) as draft:
        draft.write_text(page, "utf-8")


def _side_by_side(rows: pd.DataFrame) -> list[list[dict]]:
    """For each group, its row with the network on, and then any with it off."""
    return [own.to_dict("records") for _, own in rows.groupby(["attribute", "group"], sort=False)]


def _ratios(rows: pd.DataFrame) -> go.Figure | None:
    """Of the groups that are compared. The others' wide intervals would flatten the scale."""
    rows = rows[~rows["finding"].isin([findings.Finding.small, findings.Finding.unknown])]
    if rows["group"].nunique() < 2:
        return None
    figure = go.Figure()
    for network, own in rows.groupby("network", sort=False):
        errors = {"array": own["ratio_high"] - own["ratio"], "arrayminus": own["ratio"] - own["ratio_low"]}
        names = [escape(name, quote=False) for name in own["group"]]
        figure.add_scatter(
            x=own["ratio"],
            y=names,
            error_x=errors,
            name=f"Network {network}",
            mode="markers",
            orientation="h",
        )
    figure.add_vline(findings.FOUR_FIFTHS, line={"dash": "dot", "color": "#b3261e", "width": 1}, opacity=1)
    figure.update_traces(marker_size=9)
    return figure.update_layout(
        scattermode="group",
        scattergap=0.5,
        height=110 + 44 * rows["group"].nunique(),
        margin={"t": 10, "b": 50},
        xaxis={"title": "Impact ratio of selection", "rangemode": "tozero"},
        yaxis={"type": "category", "autorange": "reversed"},
    )
