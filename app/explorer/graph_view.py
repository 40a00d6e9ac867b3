"""The interactive graph: Cytoscape.js, served from its package. Names are painted on a canvas, as text."""

from collections.abc import Callable, Collection
from pathlib import Path
from zlib import crc32

import streamlit as st

from app.explorer.plots import AMBER, BLUE, GREY, PURPLE, RED, TEAL, clipped
from app.explorer.session import shown_name
from app.explorer.text import counted
from app.workflows.network import Edge, EdgeKind, Picture
from graphdb.neighbourhood import Node

_KINDS = {
    "Member": ("person", "people", TEAL, "person"),
    "Company": ("company", "companies", AMBER, "business"),
    "School": ("school", "schools", BLUE, "account_balance"),
    "Skill": ("skill", "skills", PURPLE, "sell"),
    "Job": ("job", "jobs", RED, "description"),
}
_NODE = {
    "label": "data(_caption)",
    "width": "data(_size)",
    "height": "data(_size)",
    "border-width": 0,
    "font-size": 12,
    "min-zoomed-font-size": 0,
    "text-margin-y": 4,
    "text-max-width": 120,
    "text-wrap": "wrap",
}
_NODES: dict[str, dict] = {
    **{
        label: _NODE | {"background-color": colour, "background-image": f"./icons/{icon}.svg"}
        for label, (_, _, colour, icon) in _KINDS.items()
    },
    "More": _NODE | {"background-color": GREY, "background-opacity": 0.35},
    # An unseen parent of all nodes. Fitting it leaves a margin, and does not blow a small picture up.
    "Frame": {"background-opacity": 0, "border-width": 0, "events": "no", "padding": 45, "min-width": 760},
}
_EDGES: dict[EdgeKind, dict] = {
    "present": {"width": 1.5, "line-opacity": 0.7},
    "ended": {"width": 1.5, "line-opacity": 0.7, "line-style": "dashed"},
    "aside": {"width": 1, "line-opacity": 0.2},
}
_FITTED = {"animate": False, "nodeDimensionsIncludeLabels": True, "padding": 0}
_SPREAD = _FITTED | {
    "name": "cola",
    "edgeLength": 140,
    "nodeSpacing": 6,
    "randomize": True,
    "maxSimulationTime": 800,
}
_IN_STAGES = _FITTED | {"name": "dagre", "rankDir": "LR", "rankSep": 110, "nodeSep": 30}
_LONGEST_CAPTION = 50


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

    elements, key = _elements(picture, large), f"graph-{key}"
    # The component lays out again only when the layout's options change.
    layout = (_IN_STAGES if in_stages else _SPREAD) | {"shape": crc32(repr(elements["edges"]).encode())}
    st.html(Path(__file__).with_suffix(".css"))
    streamlit_cytoscape(
        elements,
        layout,
        [NodeStyle(label, custom_styles=style) for label, style in _NODES.items()],
        [EdgeStyle(kind, GREY, custom_styles=style) for kind, style in _EDGES.items()],
        height=440 if in_stages else 620,
        key=key,
        events=[Event("click", "tap", "node")],
        on_change=lambda: on_click(st.session_state[key]["data"]["target_id"]),
    )
    drawn = {node.label for node in picture.nodes.values()}
    legend = "".join(
        f'<span class="chip" style="--hue: {colour}">{many.capitalize()}</span>'
        for label, (_, many, colour, _) in _KINDS.items()
        if label in drawn
    )
    st.html(f'<div class="chips">{legend}</div>')


def _elements(picture: Picture, large: Collection[str]) -> dict[str, list[dict]]:
    captions = {uid: (node.label, caption(node)) for uid, node in picture.nodes.items()}
    edges = list(picture.edges.values())
    for id, more in picture.more.items():
        one, many, _, _ = _KINDS[more.kind.label]
        captions[id] = "More", counted(more.hidden, f"more {one}", f"more {many}")
        edges.append(Edge(more.of, id, "present"))
    nodes = [
        _element(
            id=id,
            parent="frame",
            label=label,
            _caption=clipped(text, _LONGEST_CAPTION),
            _size=44 if id in large else 26,
        )
        for id, (label, text) in captions.items()
    ]
    return {
        "nodes": [_element(id="frame", label="Frame"), *nodes],
        "edges": [
            _element(id=repr(edge), source=edge.one, target=edge.other, label=edge.kind) for edge in edges
        ],
    }


def _element(**data: object) -> dict:
    # Selecting would open the component's own panel, which turns `<a>` in a name into a link.
    return {"data": data, "selectable": False}
