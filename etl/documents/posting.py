"""A job description in free text."""

from etl.documents import labels


def read(text: str) -> dict[str, str | None]:
    """Columns of `jobs`. The title is the first line, unless one is labelled."""
    lines = labels.lines(text)
    company = labels.take("company|employer|client|organi[sz]ation", lines)
    locations = labels.take("(?:job |work )?locations?|based in", lines)
    title = labels.take("(?:job |position )?title", lines) or (lines.pop(0) if lines else None)
    return {"title": title, "description": "\n".join(lines), "company": company, "locations": locations}
