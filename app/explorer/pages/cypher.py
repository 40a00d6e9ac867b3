"""Cypher: a read-only console, behind the same guard as `nearhire query`."""

import json
from typing import Any

import pandas as pd
import streamlit as st

from app.explorer.session import blind, workspace
from app.explorer.text import counted, markdown
from app.workflows import query
from graphdb.queries import DEFAULTS, NAMED, NamedQuery
from graphdb.readonly import Answer
from graphdb.values import plain

_MAX_ROWS, _SECONDS, _LONGEST_CELL = 1_000, 15, 2_000
_FIRST = """MATCH (job:Job:Nearhire {status: 'open'})
RETURN job.id AS job_id, job.title AS title, COUNT { (job)<-[:APPLIED_TO]-() } AS applications
ORDER BY applications DESC
LIMIT $top"""


def show() -> None:
    st.title("Cypher")
    if blind():
        st.info("A query can show names, so the console is closed in blind mode.")
        return
    st.caption(
        f"For analysts. A query may only read, for up to {_SECONDS} seconds and {_MAX_ROWS:,} rows. "
        "Unlike the other pages, your own Cypher also sees people who opted out."
    )
    example = st.pills("Examples", list(NAMED), format_func=lambda name: name.replace("_", " ").capitalize())
    st.html("<style>textarea { font: 0.9rem/1.5 'Source Code Pro', monospace !important }</style>")
    cypher = st.text_area(
        "Query",
        NAMED[example].cypher.strip() if example else _FIRST,
        key=f"cypher-{example}",
        height="content",
    )
    with st.form("parameters", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        texts = {
            name: st.text_input(
                markdown(f"${name}"), str(DEFAULTS.get(name, "")), key=f"parameter-{name}", width=200
            )
            for name in NamedQuery("", cypher).parameters
        }
        run = st.form_submit_button("Run", type="primary", icon=":material/play_arrow:")
    if run:
        _answer(
            query.ask(
                workspace(), cypher, query.typed_parameters(texts), max_rows=_MAX_ROWS, seconds=_SECONDS
            )
        )


def _answer(answer: Answer) -> None:
    count = counted(len(answer.rows), "row")
    st.caption(f"Only the first {count} are shown." if answer.cut else count)
    if answer.rows:
        table = pd.DataFrame(plain(answer.rows), dtype=object)
        st.dataframe(table.apply(_column), hide_index=True, placeholder="")


def _column(values: pd.Series) -> pd.Series:
    """Numbers stay numbers, so that they sort. A column of anything else, or of several kinds, is text."""
    if values.dropna().map(type).isin([int, float]).all():
        return values.convert_dtypes()
    return values.map(_cell, na_action="ignore")


def _cell(value: Any) -> str:
    return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:_LONGEST_CELL]
