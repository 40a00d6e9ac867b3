"""Sign-in through Streamlit's OIDC."""

import streamlit as st


def has_accounts() -> bool:
    """Whether Streamlit's secrets name an identity provider."""
    return st.secrets.load_if_toml_exists() and "client_id" in st.secrets.get("auth", {})


def require_account() -> None:
    if not has_accounts():
        return
    if not st.user.get("is_logged_in"):
        st.title("nearhire")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()
    st.sidebar.button("Sign out", icon=":material/logout:", on_click=st.logout)
