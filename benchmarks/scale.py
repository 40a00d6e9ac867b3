"""A large sample from files to stored scores, and the recall of approximate search.

    python -m benchmarks.scale FOLDER load|train [--size 10x] [--seed N]

Each step prints its wall time, and the peak memory in it of nearhire and Neo4j together.
FOLDER keeps the sample and the home.
"""

import argparse
import threading
import time
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from app.cli import tune_collector
from app.workspace import Workspace
from graphdb import lists
from graphdb.progress import shown_by, step
from graphdb.schema import ID_COLUMNS, JOB, MEMBER, STORED_LISTS
from graphdb.server import process

LISTS = 300


class Gauge:
    """Reads the memory of this process, of its children (the importer is one) and of the server."""

    def __init__(self, home):
        self.readings = [0]
        threading.Thread(target=self._watch, args=[home / "neo4j"], daemon=True).start()

    def _watch(self, server_home):
        own, server = psutil.Process(), None
        while True:
            with suppress(psutil.Error):
                server = server or process.find(server_home)
                everyone = {own, *own.children(recursive=True), server} - {None}
                self.readings.append(sum(each.memory_info().rss for each in everyone) / 1e9)
            time.sleep(1)

    @contextmanager
    def display(self, title, total):
        first, started = len(self.readings) - 1, time.perf_counter()
        yield lambda done: None
        if (seconds := time.perf_counter() - started) > 2:
            print(f"| {title} | {seconds:.0f} s | {max(self.readings[first:]):.1f} GB |", flush=True)


def load(workspace, options):
    from app.workflows import loading
    from etl.sample import write_sample

    if not (tables := options.folder / "tables").exists():
        write_sample(options.size, options.seed, tables)
    with step("`load`"):
        loading.load(workspace, [tables])


def train(workspace, options):
    """What `nearhire train` does, keeping the matcher for the exact lists."""
    from app.workflows import publishing, training

    with step("`train`"), publishing.recorded(workspace, "train") as run:
        matcher = training.trained(workspace, "auto")
        training.publish_new(run, matcher)
    print(matcher.model.card.report, flush=True)
    for relation in STORED_LISTS:
        exact, ends = exact_lists(matcher, relation.source), list(ID_COLUMNS[relation.source])
        owners = exact[ends[0]].unique()
        stored = (lists.one(workspace.graph, relation, id, run.summary.model_version)[:10] for id in owners)
        found = len(exact.merge(pd.DataFrame(chain(*stored)), on=ends))
        print(f"Recall of the exact top tens in {relation.type}: {found / len(exact):.3f}", flush=True)


def exact_lists(matcher, side):
    """Random lists, as `match` ranks them live."""
    snapshot, config = matcher.snapshot, matcher.material.config.model_copy(update={"exact_pairs": 2**62})
    rows = np.sort(np.random.default_rng(0).permutation(snapshot.listed(side))[:LISTS])
    ranking = matcher.ranking(side, snapshot.jobs(rows) if side == JOB else None, config=config)
    return pd.concat(ranking.lists(10, rows if side == MEMBER else None, csagnn=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("command", choices=["load", "train"])
    parser.add_argument("--size", default="10x")
    parser.add_argument("--seed", type=int, default=11)
    options = parser.parse_args()
    tune_collector()
    with closing(Workspace(options.folder / "home")) as workspace, shown_by(Gauge(workspace.home).display):
        if not workspace.server:
            parser.error("it would write to your own server. Unset NEARHIRE_NEO4J_URI.")
        try:
            {"load": load, "train": train}[options.command](workspace, options)
        finally:
            workspace.server.stop()


if __name__ == "__main__":
    main()
