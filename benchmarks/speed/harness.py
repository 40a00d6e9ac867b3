"""Running one contender in a process of its own, and what a row of the table holds."""

import multiprocessing
import os
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import psutil


@dataclass
class Result:
    seconds: float = 0
    peak_gb: float = 0
    """The resident memory of the contender's own process. Neo4j's is not in it."""
    facts: dict = field(default_factory=dict)


@dataclass
class Row:
    work: str
    baseline_name: str
    target: float | None
    ours: Result
    baseline: Result

    @property
    def ratio(self):
        return self.baseline.seconds / self.ours.seconds


@contextmanager
def clock():
    """Times its block, into the result that it yields."""
    result, started = Result(), time.perf_counter()
    yield result
    result.seconds = time.perf_counter() - started


@contextmanager
def watching(pid):
    """Yields a list whose one item is the most gigabytes that the process has held so far."""
    peak, ended, process = [0], threading.Event(), psutil.Process(pid)

    def watch():
        with suppress(psutil.Error):
            while not ended.wait(0.05):
                peak[0] = max(peak[0], process.memory_info().rss / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        ended.set()


def apart(contender, *arguments):
    """`contender(*arguments)`, which returns a `Result`, in a fresh process."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as pool, watching(pool.submit(os.getpid).result()) as peak:
        result = pool.submit(contender, *arguments).result()
    result.peak_gb = peak[0]
    return result
