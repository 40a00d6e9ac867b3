"""Users' text stays text. Whatever came from the data goes through one of these on its way to the page."""

import re
from collections.abc import Iterable
from html import escape
from typing import Literal

Tone = Literal["plain", "good", "note", "info", "absent"]

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji, icons, links and arrows after it has undone the escapes. A word joiner hides them.
_FOUND_LATER = re.compile(r":(?=\S)|@|www(?=\.)|[<>-](?=[->=])|~(?==)", re.IGNORECASE)


def markdown(text: object) -> str:
    """One line, for anything that reads Markdown: `st.markdown`, headings, labels, captions and alerts."""
    line = _FOUND_LATER.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def html(text: object) -> str:
    """For `st.html`, in an element or a quoted attribute."""
    return escape(str(text))


def chips(texts: Iterable[object], tone: Tone = "plain", most: int | None = None) -> str:
    """HTML for small labels, to put inside `<div class="chips">`. Those beyond `most` share the last one."""
    labels = list(map(html, texts))
    rest = labels[most:] if most else []
    shown = "".join(f'<span class="chip {tone}">{label}</span>' for label in labels[:most])
    return (
        f'{shown}<span class="chip {tone}" title="{", ".join(rest)}">+{len(rest)} more</span>'
        if rest
        else shown
    )


def dotted(*parts: object) -> str:
    """The parts that are not empty, on one line. It escapes nothing."""
    return " · ".join(str(part) for part in parts if part)


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
