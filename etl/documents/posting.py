"""A job description in free text."""

import re

from etl import contacts
from etl.documents import labels
from etl.documents.letterhead import OCCUPATION

_SIGN = re.compile(
    r"(?i)(requirements|about (the (role|job|position)|us|you)|what (we offer|you('ll| will) (do|bring))"
    r"|how to apply|benefits|your (tasks|profile|role))(:|$)|.*\bwe('re| are) (hiring|looking for|seeking)\b"
)
_HINT = re.compile(r"(?i)(company|location|salary):|responsibilities:?$|.*\b(apply|you will|you'll)\b")
"""A résumé may have these too, but it starts with a name."""


def looks_like_one(lines: list[str]) -> bool:
    titled = bool(lines) and len(lines[0].split()) <= 6 and OCCUPATION.search(lines[0])
    unsigned = not any(map(contacts.EMAIL.search, lines[:3]))
    return any(map(_SIGN.match, lines)) or bool(titled and unsigned and any(map(_HINT.match, lines)))


def read(text: str) -> dict[str, str | None]:
    """Columns of `jobs`. The title is the first line, unless one is labelled."""
    lines = labels.lines(text)
    company = labels.take("company|employer|client|organi[sz]ation", lines)
    locations = labels.take("(?:job |work )?locations?|based in", lines)
    labels.take("contact(?: person)?|recruiter|hiring manager", lines)
    title = labels.take("(?:job |position )?title", lines) or (lines.pop(0) if lines else None)
    description = contacts.scrubbed("\n".join(lines))
    return {"title": title, "description": description, "company": company, "locations": locations}
