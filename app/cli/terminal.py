"""Standard error: progress bars and remarks, so that standard output holds results alone."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from graphdb.progress import Advance

_CONTROL = re.compile(r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
_bars = Progress(
    SpinnerColumn(),
    TextColumn("{task.description}", markup=False),
    BarColumn(),
    TaskProgressColumn(),
    TimeElapsedColumn(),
    console=_console,
    transient=True,
    redirect_stdout=False,
    disable=not _console.is_terminal,
)


def visible(text: str) -> str:
    """`text` with its control characters spelled out, so that a terminal shows them and obeys none."""
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], text)


def remark(text: str, style: str | None = None) -> None:
    _console.print(visible(text), style=style)


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Advance]:
    """A live bar in a terminal. An outermost step that took over a second leaves a line, in a log too."""
    started = time.monotonic()
    outermost = not _bars.tasks
    task = _bars.add_task(title, total=total)
    if outermost and not _bars.disable:
        _bars.start()
    try:
        yield lambda done: _bars.advance(task, done)
    finally:
        _bars.remove_task(task)
        if outermost and not _bars.disable:
            _bars.stop()
    if outermost and (seconds := time.monotonic() - started) >= 1:
        remark(f"{title}: {seconds:.0f} s", "dim")
