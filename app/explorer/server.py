"""Serving the explorer. It holds personal data, so it is private unless sign-in is set up."""

import logging
import threading
from contextlib import suppress

import streamlit as st
from starlette.middleware import Middleware

from app.explorer import session, signin
from app.explorer.gate import Gate, is_loopback
from app.explorer.main import main
from app.explorer.theme import THEME
from app.workflows import models
from app.workspace import Workspace
from graphdb.errors import NearhireError

_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "client.disableDataExport": True,  # a table's own download would leave `=1+1` a formula
    "logger.enableRich": False,
    "logger.hideWelcomeMessage": True,  # printing it can ask an outside host for this machine's address
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.showEmailPrompt": False,
}


def check_address(workspace: Workspace, address: str) -> None:
    if not (is_loopback(address) or _has_sign_in(workspace)):
        raise NearhireError(
            f"The explorer shows personal data, so it listens on {address} only with sign-in. "
            "Set NEARHIRE_APP_PASSWORD, or set up Streamlit's OIDC."
        )


def serve(workspace: Workspace, address: str, port: int) -> None:
    """Run until interrupted."""
    check_address(workspace, address)
    session.serve_from(workspace)
    threading.Thread(target=_warm, args=(workspace,), daemon=True).start()
    logging.getLogger("streamlit.error_util").addFilter(session.is_unexpected)
    # Looking for OIDC read the options early, and Streamlit takes ours for a change that needs a restart.
    logging.getLogger("streamlit.config").addFilter(lambda record: "[server]" not in record.getMessage())
    password = workspace.settings.app_password.get_secret_value()
    gate = Middleware(Gate, password=password, any_host=_has_sign_in(workspace))
    app = st.App(main, middleware=[gate], on_script_error=session.show_error)
    with suppress(KeyboardInterrupt):
        app.run(config=_OPTIONS | THEME | {"server.address": address, "server.port": port})


def _has_sign_in(workspace: Workspace) -> bool:
    return bool(workspace.settings.app_password.get_secret_value()) or signin.has_accounts()


def _warm(workspace: Workspace) -> None:
    """Load the model before the first click needs it. A new home's server waits for its first load."""
    if not workspace.is_new:
        with suppress(NearhireError):
            models.matcher(workspace).warm_up()
