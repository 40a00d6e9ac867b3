"""Lines such as `Location: Berlin`, by which a document states a fact."""

import re

_MARKUP = re.compile(r"^[#>\s]+|\*\*|__")


def lines(text: str) -> list[str]:
    """Those that are not blank, without Markdown's marks for headings and bold."""
    return list(filter(None, (_MARKUP.sub("", line).strip() for line in text.splitlines())))


def take(labels: str, lines: list[str]) -> str | None:
    """The value on the first line with one of `labels`, a regular expression. The line is removed."""
    pattern = re.compile(rf"(?i)[-*• ]*(?:{labels}) ?:\s*(\S.*)")
    for number, line in enumerate(lines):
        if stated := pattern.fullmatch(line):
            del lines[number]
            return stated[1]
    return None
