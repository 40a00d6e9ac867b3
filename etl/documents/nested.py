"""Paths into JSON that people wrote, where any value may be missing, single or a list."""

from typing import Any


def items(value: Any, *path: str) -> list[Any]:
    if isinstance(value, list):
        return [item for element in value for item in items(element, *path)]
    if not path:
        return [] if value is None else [value]
    return items(value.get(path[0]), *path[1:]) if isinstance(value, dict) else []


def texts(value: Any, *path: str) -> list[str]:
    return list(
        filter(None, (str(item).strip() for item in items(value, *path) if not isinstance(item, dict)))
    )


def text(value: Any, *path: str) -> str | None:
    return next(iter(texts(value, *path)), None)
