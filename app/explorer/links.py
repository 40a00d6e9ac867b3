"""Links between pages. What a page shows is in its address, so the address can be shared.

| Page          | Address                |
| a job's list  | /?job=ID               |
| a person      | /people?member=ID      |
| why           | /why?job=ID&member=ID  |
| a shortlist   | /shortlists?job=ID     |
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from app.explorer.text import markdown

if TYPE_CHECKING:
    from streamlit.navigation.page import Page

CANDIDATES, WHY, SHORTLISTS, PEOPLE, NETWORK, DATA = "", "why", "shortlists", "people", "network", "data"
"""Each page's `url_path`."""


def register(pages: Iterable["Page"]) -> None:
    st.session_state.pages = {page.url_path: page for page in pages}


def link(path: str, label: str, icon: str = "", **parameters: str) -> None:
    """Such as `link(PEOPLE, name, member=id)`. The label is escaped here."""
    if page := st.session_state.pages.get(path):
        st.page_link(page, label=markdown(label), icon=icon, query_params=parameters)


def go(path: str, **parameters: str) -> NoReturn:
    st.switch_page(st.session_state.pages[path], query_params=parameters)
