"""How long steps report progress without knowing which front, if any, is watching."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the steps that run inside this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def step(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A step of `total` units, or of unknown length. Call the yielded function with the units just done."""
    display = _display.get()
    return display(title, total) if display else nullcontext(lambda _: None)


def track(items: Sequence[T], title: str) -> Iterator[T]:
    """A step with one unit per item."""
    with step(title, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
