"""Short lists of people or jobs: a link each, with a line or two of detail."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from app.explorer import links
from app.explorer.plots import clipped
from app.explorer.session import shown_name, unnamed
from app.explorer.text import dotted, html
from graphdb.connection import Row


class Entry(NamedTuple):
    path: str
    parameters: dict[str, str]
    label: str
    lines: Sequence[str]


def show(entries: Sequence[Entry], if_empty: str) -> None:
    st.html(Path(__file__).with_suffix(".css"))
    for entry in entries:
        with st.container(gap=None):
            links.link(entry.path, entry.label, **entry.parameters)
            details = "".join(f"<div>{html(line)}</div>" for line in entry.lines if line)
            st.html(f'<div class="muted entry">{details}</div>')
    if not entries:
        st.caption(if_empty)


def people(headlines: Sequence[Row], if_empty: str = "", note: Callable[[Row], str] = lambda _: "") -> None:
    entries = [
        Entry(
            links.PEOPLE,
            {"member": row["id"]},
            shown_name(row["id"], row["name"]),
            [dotted(row["title"], row["company"], row["location"]) or _opening(row), note(row)],
        )
        for row in headlines
    ]
    show(entries, if_empty)


def _opening(headline: Row) -> str:
    return clipped(unnamed(headline["summary"] or "", headline["name"]), 80)
