"""What every page stands in: sign-in, navigation and the sidebar."""

from pathlib import Path

import streamlit as st

from app.explorer import links, session, signin
from app.explorer.pages import candidates, shortlists, why

_HERE = Path(__file__).parent


def main() -> None:
    st.set_page_config(layout="wide", page_icon=_HERE / "icon.svg", initial_sidebar_state=232)
    st.html(_HERE / "style.css")
    signin.require_account()
    pages = [
        st.Page(candidates.show, title="Find candidates", icon=":material/person_search:", default=True),
        st.Page(why.show, title="Why this match", icon=":material/lightbulb:", url_path="why"),
        st.Page(shortlists.show, title="Shortlists", icon=":material/checklist:", url_path="shortlists"),
    ]
    links.register(pages)
    page = st.navigation(pages)
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "icon.svg"), size="large")
    with st.sidebar:
        session.blind_switch()
    with session.showing_progress():
        page.run()
