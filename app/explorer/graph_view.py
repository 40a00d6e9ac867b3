"""The interactive graph: Cytoscape.js, served from its package. Names are painted on a canvas, as text."""

from collections.abc import Callable, Collection
from pathlib import Path
from zlib import crc32

import streamlit as st

from app.explorer.plots import AMBER, BLUE, GREY, PURPLE, RED, TEAL
from app.explorer.session import shown_name
from app.explorer.text import counted, html
from app.workflows.network import Picture
from graphdb.neighbourhood import Node

_KINDS = {
    "Member": ("person", "people", TEAL, "person"),
    "Company": ("company", "companies", AMBER, "business"),
    "School": ("school", "schools", BLUE, "account_balance"),
    "Skill": ("skill", "skills", PURPLE, "sell"),
    "Job": ("job", "jobs", RED, "description"),
}
_NODE = {
    "width": "data(_size)",
    "height": "data(_size)",
    "border-width": 0,
    "font-size": 12,
    "min-zoomed-font-size": 0,
    "text-margin-y": 4,
    "text-max-width": 110,
    "text-wrap": "wrap",
}
_MORE = _NODE | {
    "background-opacity": 0.25,
    "border-width": 1,
    "border-style": "dashed",
    "border-color": GREY,
}
_LINE = {"width": 1.2, "line-opacity": 0.45}
_FRAME = {"background-opacity": 0, "border-width": 0, "events": "no", "padding": 45, "min-width": 760}
"""An unseen parent of all nodes. Fitting it leaves a margin, and does not blow a small picture up."""
_SPREAD = {"name": "cola", "edgeLength": 130, "nodeSpacing": 6, "randomize": True, "maxSimulationTime": 800}
_IN_STAGES = {"name": "dagre", "rankDir": "LR", "rankSep": 110, "nodeSep": 30}


def caption(node: Node) -> str:
    return (
        shown_name(node.id, node.name) if node.label == "Member" else node.name or f"{node.label} {node.id}"
    )


def draw(
    picture: Picture,
    key: str,
    large: Collection[str],
    on_click: Callable[[str], None],
    *,
    in_stages: bool = False,
) -> None:
    """`in_stages` lays paths out from left to right."""
    # Streamlit serves a component's files only if it is first imported while a page runs.
    from streamlit_cytoscape import EdgeStyle, Event, NodeStyle, streamlit_cytoscape

    nodes = [
        _node(uid, node.label, caption(node), 44 if uid in large else 26)
        for uid, node in picture.nodes.items()
    ]
    edges = [_edge(one, other, dashed=ended) for one, other, ended in picture.edges.values()]
    for id, more in picture.more.items():
        one, many, *_ = _KINDS[more.kind.label]
        nodes.append(_node(id, "More", counted(more.hidden, f"more {one}", f"more {many}"), 26))
        edges.append(_edge(more.of, id, dashed=True))
    frame = {"data": {"id": "frame", "label": "Frame"}}
    # The component lays out again only when the layout's options change.
    shape = crc32(repr([element["data"]["id"] for element in nodes + edges]).encode())
    st.html(Path(__file__).with_suffix(".css"))
    streamlit_cytoscape(
        {"nodes": [frame, *nodes], "edges": edges},
        (_IN_STAGES if in_stages else _SPREAD)
        | {"animate": False, "nodeDimensionsIncludeLabels": True, "padding": 0, "shape": shape},
        [NodeStyle(label, colour, "_caption", icon, _NODE) for label, (*_, colour, icon) in _KINDS.items()]
        + [
            NodeStyle("More", GREY, "_caption", custom_styles=_MORE),
            NodeStyle("Frame", custom_styles=_FRAME),
        ],
        [EdgeStyle(line, GREY, custom_styles=_LINE | {"line-style": line}) for line in ("solid", "dashed")],
        height=440 if in_stages else 620,
        key=f"graph-{key}",
        events=[Event("click", "tap", "node")],
        on_change=lambda: on_click(st.session_state[f"graph-{key}"]["data"]["target_id"]),
    )
    drawn = {node.label for node in picture.nodes.values()}
    legend = "".join(
        f'<span class="chip" style="--hue: {colour}">{html(many.capitalize())}</span>'
        for label, (_, many, colour, _) in _KINDS.items()
        if label in drawn
    )
    st.html(f'<div class="chips">{legend}</div>')


def _node(id: str, label: str, text: str, size: int) -> dict:
    # Selecting would open the component's own panel, which turns `<a>` in a name into a link.
    data = {
        "id": id,
        "parent": "frame",
        "label": label,
        "_caption": text if len(text) <= 40 else f"{text[:39]}…",
        "_size": size,
    }
    return {"data": data, "selectable": False}


def _edge(source: str, target: str, dashed: bool) -> dict:
    label = "dashed" if dashed else "solid"
    data = {"id": repr((source, target, label)), "source": source, "target": target, "label": label}
    return {"data": data, "selectable": False}
