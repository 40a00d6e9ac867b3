"""The Insights page's charts. Plotly reads tags in text, so every name goes through `_text`."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import cast

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from app.explorer.theme import THEME

TEAL, AMBER, BLUE, PURPLE, RED, _, GREY = _COLOURS = cast(list[str], THEME["theme.chartCategoricalColors"])

_LONGEST_LABEL = 30
_LABEL_ROOM = 0.14, 0.05
"""The share of the map's width and height that one label keeps to itself."""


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
    points = skills.assign(size=5 + 15 * (counts / counts.max()) ** 0.5, is_marked=skills.index.isin(marked))
    traces = [
        go.Scatter(
            name=_text(str(group), 45),
            x=part["x"].tolist(),
            y=part["y"].tolist(),
            mode="markers",
            marker={
                "color": colour,
                "size": part["size"].tolist(),
                "opacity": [(1 if on else 0.15) if marked else 0.45 for on in part["is_marked"]],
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
    labels = [
        {
            "x": row.x,
            "y": row.y,
            "text": f"<b>{_text(row.name, _LONGEST_LABEL)}</b>",
            "showarrow": False,
            "yshift": 13,
        }
        for row in skills.loc[list(marked) or _spaced(skills)].itertuples()
    ]
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    _show(figure.update_layout(annotations=labels, legend_itemsizing="constant"), "skill-map", 620)


def clipped(name: str, longest: int) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def _spaced(skills: pd.DataFrame) -> list[str]:
    """The ids to label: from the first on, each whose label clears those before it."""
    places = skills[["x", "y"]].to_numpy()
    room = np.ptp(places, axis=0) * _LABEL_ROOM
    chosen: list[int] = []
    for row, place in enumerate(places):
        if (abs(places[chosen] - place) > room).any(axis=1).all():
            chosen.append(row)
    return skills.index[chosen].tolist()


def _text(name: str, longest: int = 120) -> str:
    return escape(clipped(name, longest), quote=False)


def _show(figure: go.Figure, key: str, height: int) -> None:
    figure.update_layout(
        height=height,
        margin={"l": 0, "t": 0, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )
    st.plotly_chart(figure, key=key, height=height, config={"displayModeBar": False})
