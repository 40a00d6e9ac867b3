"""The Insights page's charts. Plotly reads tags in text, so every name goes through `_text`."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import cast

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from app.explorer.theme import THEME

TEAL, AMBER, BLUE, PURPLE, RED, _, GREY = _COLOURS = cast(list[str], THEME["theme.chartCategoricalColors"])

_LONGEST_LABEL = 30
_LABEL_CELLS = 9, 16
"""The map is cut into this many columns and rows, and each cell names its commonest skill."""


def bars(key: str, names: Sequence[str], series: Mapping[str, Sequence[float]], format: str = ",") -> None:
    """Horizontal bars, the first name on top. `format` is d3's."""
    rows = list(range(len(names)))
    traces = [
        go.Bar(
            name=title,
            x=list(values),
            y=rows,
            orientation="h",
            marker_color=colour,
            hovertext=[_text(name) for name in names],
            hovertemplate=f"%{{hovertext}}<br>{title}: %{{x:{format}}}<extra></extra>",
            texttemplate=f"%{{x:{format}}}",
            textposition="outside",
            cliponaxis=False,
        )
        for (title, values), colour in zip(series.items(), _COLOURS, strict=False)
    ]
    figure = go.Figure(traces)
    figure.update_xaxes(visible=False, fixedrange=True)
    figure.update_yaxes(
        tickvals=rows,
        ticktext=[_text(name, _LONGEST_LABEL) for name in names],
        range=[len(rows) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    figure.update_layout(showlegend=len(series) > 1, bargap=0.3, barcornerradius=3, margin={"r": 40})
    _show(figure, key, len(rows) * (20 + 10 * len(series)) + 40 * len(series) - 20)


def skill_map(skills: pd.DataFrame, marked: Collection[str]) -> None:
    """`skills` is `insights.skill_map`'s frame, and `marked` holds ids."""
    counts = skills["people"] + skills["jobs"]
    is_marked = skills.index.isin(marked)
    cells = [
        pd.cut(skills[axis], count, labels=False) for axis, count in zip("xy", _LABEL_CELLS, strict=True)
    ]
    is_named = is_marked if marked else skills.groupby(cells).cumcount().eq(0) & (sum(cells) % 2 == 0)
    points = skills.assign(
        size=5 + 15 * (counts / counts.max()) ** 0.5, is_named=is_named, is_marked=is_marked
    )
    traces = [
        go.Scatter(
            name=_text(str(group), 45),
            x=part["x"].tolist(),
            y=part["y"].tolist(),
            mode="markers",
            marker={
                "color": colour,
                "size": part["size"].tolist(),
                "opacity": [(1 if on else 0.15) if marked else 0.6 for on in part["is_marked"]],
                "line_width": 0,
            },
            hovertext=[
                f"<b>{_text(row.name)}</b><br>People: {row.people:,}<br>Open jobs: {row.jobs:,}"
                for row in part.itertuples()
            ],
            hoverinfo="text",
        )
        for (group, part), colour in zip(points.groupby("group", sort=False), _COLOURS, strict=False)
    ]
    figure = go.Figure(traces)
    for row in points[points["is_named"]].itertuples():
        figure.add_annotation(
            x=row.x, y=row.y, text=_text(row.name, _LONGEST_LABEL), showarrow=False, yshift=13
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    _show(figure.update_layout(legend_itemsizing="constant"), "skill-map", 620)


def _text(name: str, longest: int = 120) -> str:
    return escape(name if len(name) <= longest else f"{name[: longest - 1]}…", quote=False)


def _show(figure: go.Figure, key: str, height: int) -> None:
    figure.update_layout(
        margin={"l": 0, "t": 0, "b": 0}, legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
    )
    st.plotly_chart(figure, key=key, height=height, config={"displayModeBar": False})
