"""Commands in forked processes, which tell their steps so that a kill can be aimed at one."""

import multiprocessing
import time
import traceback
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

from graphdb.errors import NearhireError
from graphdb.progress import shown_by
from soaking.state import Fault

FORK = multiprocessing.get_context("fork")
_PATIENCE = 300
_WRITING = (
    "Writing",
    "Importing",
    "Indexing",
    "Dumping",
    "Packing",
    "Unpacking",
    "after Index",
    "after Writ",
)


class Phase(NamedTuple):
    """From one report of progress to the next. In a write, that is one transaction."""

    name: str
    occurrence: int
    seconds: float


class Child:
    def __init__(self, work, *arguments):
        self.phase, self.result, self.error, self.ended = "start", None, None, False
        self._seen = Counter(["start"])
        self._pipe, theirs = FORK.Pipe(duplex=False)
        self.process = FORK.Process(target=_run, args=(theirs, work, arguments), daemon=True)
        self.process.start()
        theirs.close()

    def finish(self):
        """Wait for its end, and return its phases from here on."""
        phases = []
        while not self.ended:
            name, began = self.phase, time.monotonic()
            occurrence = self._seen[name]
            self._hear()
            phases.append(Phase(name, occurrence, time.monotonic() - began))
        return phases

    def reach(self, phase, seconds):
        """Wait until it is `seconds` into `phase`, or has left it. False if it ends before."""
        while not self.ended and self._seen[phase.name] < phase.occurrence:
            self._hear()
        deadline = time.monotonic() + seconds
        while not self.ended and self.phase == phase.name and self._pipe.poll(deadline - time.monotonic()):
            self._hear()
        return not self.ended

    def catch_up(self):
        while not self.ended and self._pipe.poll():
            self._hear()

    def _hear(self):
        if not self._pipe.poll(_PATIENCE):
            raise Fault(f"a command hangs in '{self.phase}'")
        try:
            kind, value = self._pipe.recv()
        except EOFError:
            self.process.join()
            self.ended = True
            return
        if kind == "fault":
            raise Fault(value)
        setattr(self, kind, value)
        self._seen[self.phase] += kind == "phase"


def draw(phases, rng):
    """A phase, and seconds into it. By length alone, most kills would land in Java's start or in training."""
    by_name = defaultdict(list)
    for phase in phases:
        by_name[phase.name].append(phase)
    weights = [
        sum(phase.seconds for phase in alike) ** 0.5 * (8 if name.startswith(_WRITING) else 1)
        for name, alike in by_name.items()
    ]
    [alike] = rng.choices(list(by_name.values()), weights)
    [phase] = rng.choices(alike, [phase.seconds**0.5 for phase in alike])
    return phase, rng.uniform(0, phase.seconds)


def javas(folder):
    """The servers and admin tools that commands have started in `folder`."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "java" and process.cwd().startswith(f"{folder}/"):
                found.append(process)
    return found


def _run(pipe, work, arguments):
    steps = []

    @contextmanager
    def tell(title, _):
        steps.append(title)
        pipe.send(("phase", title))
        try:
            yield lambda _: pipe.send(("phase", title))
        finally:
            steps.pop()
        pipe.send(("phase", steps[-1] if steps else f"after {title}"))

    try:
        with shown_by(tell):
            result = work(*arguments)
        pipe.send(("result", result if isinstance(result, Counter) else None))
    except NearhireError as error:
        pipe.send(("error", str(error)))
    except Exception:
        pipe.send(("fault", traceback.format_exc()))
