"""Long work in a thread of its own, so that it goes on when whoever asked for it looks away."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from app.workspace import Workspace
from graphdb.errors import NearhireError
from graphdb.progress import Advance, shown_by


@dataclass
class Step:
    title: str
    total: int | None
    done: int = 0
    finished: bool = False

    def advance(self, units: int) -> None:
        self.done += units


class Task:
    def __init__(self, title: str, work: Callable[[], Any]) -> None:
        self.title = title
        self.steps: list[Step] = []
        self.outcome: Future[Any] = Future()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            with shown_by(self._step):
                self.outcome.set_result(work())
        except Exception as error:
            self.outcome.set_exception(error)

    @contextmanager
    def _step(self, title: str, total: int | None) -> Iterator[Advance]:
        self.steps.append(step := Step(title, total))
        yield step.advance
        step.finished = True


_latest: WeakKeyDictionary[Workspace, Task] = WeakKeyDictionary()
_starting = threading.Lock()


def running(workspace: Workspace) -> Task | None:
    task = _latest.get(workspace)
    return task if task and not task.outcome.done() else None


def start(workspace: Workspace, title: str, work: Callable[[], Any]) -> Task:
    with _starting:
        if other := running(workspace):
            raise NearhireError(f"{other.title} is under way. Try again when it has finished.")
        task = _latest[workspace] = Task(title, work)
        return task
