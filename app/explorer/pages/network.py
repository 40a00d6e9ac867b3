"""Network: the graph around a person, and the paths from them to another person or a company."""

from dataclasses import dataclass, field

import streamlit as st

from app.explorer import cards, graph_view, links, pickers
from app.explorer.session import shown_name, workspace
from app.explorer.text import counted, dotted, markdown
from app.workflows import network, searching
from graphdb.neighbourhood import Node
from graphdb.schema import COMPANY, JOB, MEMBER
from graphdb.search import Found


@dataclass
class _Trail:
    """What the user has clicked since choosing this person."""

    start: str
    clicks: list[str] = field(default_factory=list)

    def click(self, id: str) -> None:
        self.clicks.append(id)

    def undo(self) -> None:
        del self.clicks[-1:]


def show() -> None:
    st.title("Network")
    if not (person := pickers.pick_person("Start from", suggest=True)):
        return
    st.header(markdown(shown_name(person.id, person.name)), anchor=False)
    explore, paths = st.tabs(["Explore", "Find a path"], key="view", bind="query-params")
    if explore.open:
        with explore:
            _explore(person)
    else:
        with paths:
            _paths(person)


def _explore(person: Found) -> None:
    start = MEMBER.uid(person.id)
    if (trail := st.session_state.get("trail")) is None or trail.start != start:
        trail = st.session_state.trail = _Trail(start)
    with st.container(horizontal=True, vertical_alignment="center"):
        layers = st.pills(
            "Show",
            list(network.LAYERS),
            selection_mode="multi",
            default=list(network.LAYERS)[:3],
            key="layers",
            label_visibility="collapsed",
        )
        st.space("stretch")
        st.button("Undo", icon=":material/undo:", on_click=trail.undo, disabled=not trail.clicks)
        st.button("Start over", on_click=trail.clicks.clear, disabled=not trail.clicks)
    picture = network.around(workspace(), person.id, layers, trail.clicks)
    opened = [uid for uid in (start, *trail.clicks) if uid in picture.nodes]
    drawing, panel = st.columns([7, 2])
    with drawing:
        graph_view.draw(picture, "around", opened, trail.click)
    with panel:
        if opened:
            _card(picture.nodes[opened[-1]], person)
        if picture.is_full:
            st.info("The picture is full. Undo a click or show fewer relations to go on.")
        st.caption(
            "Click a node to see what it links to, the best connected first. "
            "A grey circle holds the rest, and a dashed line is a role or a degree that has ended."
        )


def _card(node: Node, start: Found) -> None:
    with st.container(border=True):
        st.markdown(f"**{markdown(graph_view.caption(node))}**")
        kind = {MEMBER.label: MEMBER, JOB.label: JOB}.get(node.label)
        found = kind and searching.named(workspace(), kind, node.id)
        st.caption(markdown(dotted(*found.details) if found and found.details else node.label))
        if kind == JOB:
            links.link(links.CANDIDATES, "Find candidates", ":material/person_search:", job=node.id)
        elif kind == MEMBER:
            links.link(links.PEOPLE, "Open profile", ":material/person:", member=node.id)
            if node.id != start.id:
                st.button("Start from here", on_click=st.query_params.update, kwargs={"member": node.id})


def _paths(person: Found) -> None:
    left, right = st.columns([1, 3])
    choice = left.segmented_control(
        "To", ["A person", "A company"], default="A person", required=True, key="goal", bind="query-params"
    )
    with right:
        if choice == "A person":
            kind, goal = MEMBER, pickers.pick_person("Person to reach", "to")
        else:
            kind, goal = (
                COMPANY,
                pickers.pick(COMPANY, "Company to reach", "company", "Type part of its name"),
            )
    if not goal:
        return
    name = markdown(pickers.name_of(kind, goal))
    chains, picture = network.between(workspace(), person.id, kind, goal.id)
    if not chains:
        whom = name if kind == MEMBER else f"anyone who is known to work at {name} now"
        st.info(f"No short chain of connections leads to {whom}.")
        return
    steps = len(chains[0].ties)
    st.subheader(f"{counted(steps, 'step')} to {name}" if steps else f"Works at {name} now", anchor=False)

    def open_profile(uid: str) -> None:
        if (node := picture.nodes.get(uid)) and node.label == MEMBER.label:
            links.go(links.PEOPLE, member=node.id)

    ends = [MEMBER.uid(person.id), kind.uid(goal.id)]
    graph_view.draw(picture, "between", ends, open_profile, in_stages=True)
    if steps:
        st.caption("The strongest ties first. Click a person in the picture to open their profile.")
        st.html("".join(map(cards.chain, chains)))
