"""What every page stands in: sign-in, navigation and the sidebar."""

from pathlib import Path

import streamlit as st

from app.explorer import links, session, signin
from app.explorer.pages import (
    candidates,
    cypher,
    data,
    evaluation,
    insights,
    network,
    people,
    shortlists,
    why,
)
from app.workflows import inventory

_HERE = Path(__file__).parent


def main() -> None:
    st.set_page_config(layout="wide", page_icon=_HERE / "icon.svg", initial_sidebar_state=232)
    st.html(_HERE / "style.css")
    signin.require_account()
    pages = [
        st.Page(candidates.show, title="Find candidates", icon=":material/person_search:", default=True),
        st.Page(why.show, title="Why this match", icon=":material/lightbulb:", url_path="why"),
        st.Page(shortlists.show, title="Shortlists", icon=":material/checklist:", url_path="shortlists"),
        st.Page(people.show, title="People", icon=":material/group:", url_path="people"),
        st.Page(network.show, title="Network", icon=":material/hub:", url_path="network"),
        st.Page(insights.show, title="Insights", icon=":material/insights:", url_path="insights"),
        st.Page(data.show, title="Data and models", icon=":material/database:", url_path="data"),
        st.Page(evaluation.show, title="Evaluation", icon=":material/science:", url_path="evaluation"),
        st.Page(cypher.show, title="Cypher", icon=":material/terminal:", url_path="cypher"),
    ]
    links.register(pages)
    page = st.navigation(pages)
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "icon.svg"), size="large")
    with st.sidebar:
        session.blind_switch()
    with session.showing_progress():
        if page.url_path != links.DATA and inventory.is_empty(session.workspace()):
            links.go(links.DATA)
        page.run()
