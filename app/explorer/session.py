"""What every page shares: the workspace, how errors and progress show, and blind mode."""

import hashlib
import logging
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import streamlit as st

from app.explorer.text import markdown
from app.workspace import Workspace
from graphdb.errors import NearhireError
from graphdb.progress import Advance, shown_by

_workspace: Workspace
_checked = 0.0


def serve_from(home: Workspace) -> None:
    global _workspace
    _workspace = home


def workspace() -> Workspace:
    """One for all users, so that they share its connection and its loaded model.

    It starts a local server that has stopped, so a callback asks for it anew rather than keeping it.
    """
    global _checked
    if time.monotonic() - _checked > 1:
        _checked = time.monotonic()
        _workspace.revive()
    return _workspace


def show_error(error: Exception) -> bool:
    """Streamlit calls this for whatever a page or a callback raises. True hides the traceback."""
    if isinstance(error, NearhireError):
        st.error("  \n".join(map(markdown, str(error).splitlines())), icon=":material/error:")
    else:
        st.error("Something went wrong. The explorer's log has the details.", icon=":material/error:")
    return True


@contextmanager
def contained() -> Iterator[None]:
    """Show a failure of this block in its place, and go on with the rest of the page."""
    try:
        yield
    except NearhireError as error:
        show_error(error)


def is_unexpected(record: logging.LogRecord) -> bool:
    """A log filter: a failure that was explained to the user needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], NearhireError))


def showing_progress() -> AbstractContextManager[None]:
    """Draw the steps that run inside this block here. `main` has one at the top of every page."""
    place = st.empty()

    @contextmanager
    def bar(title: str, total: int | None) -> Iterator[Advance]:
        done = 0

        def advance(units: int) -> None:
            nonlocal done
            done += units
            place.progress(min(done / total, 1.0) if total else 0.0, markdown(title))

        if total == 1:  # one list is ranked too quickly for a bar
            yield lambda _: None
            return
        advance(0)
        try:
            yield advance
        finally:
            place.empty()

    return shown_by(bar)


def blind_switch() -> None:
    st.toggle("Blind mode", key="blind", bind="query-params", help="Hides names and contact details.")


def blind() -> bool:
    return bool(st.session_state.get("blind"))


def shown_name(member_id: str, name: str | None) -> str:
    """What to call a member, unescaped. Blind mode hides the id too, since it may spell the name."""
    if blind():
        return f"Person {hashlib.sha256(member_id.encode()).hexdigest()[:5].upper()}"
    return name if name and name != member_id else f"Member {member_id}"


def unnamed(text: str, name: str | None) -> str:
    """In blind mode, `text` with the words of `name` blotted out. Its length stays the same."""
    if not (blind() and (words := re.findall(r"\w\w+", name or ""))):
        return text
    return re.sub(rf"\b({'|'.join(words)})\b", lambda word: "•" * len(word[0]), text, flags=re.IGNORECASE)
