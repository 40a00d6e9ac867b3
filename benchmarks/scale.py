"""A large sample from files to stored scores, through the command line, and approximate search's recall.

    python -m benchmarks.scale FOLDER [load] [train] [recall] [--size 10x] [--seed N]

Memory is the peak of nearhire and Neo4j together. FOLDER keeps the sample and the home.
"""

import argparse
import sysconfig
import time
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from app.settings import read_settings
from app.workspace import Workspace
from graphdb import lists
from graphdb.schema import ID_COLUMNS, JOB, MEMBER, STORED_LISTS
from graphdb.server import process

NEARHIRE = Path(sysconfig.get_path("scripts"), "nearhire")
LISTS = 200


def resident(command, server):
    """Gigabytes held by the command, by its children (the importer is one) and by the server."""
    processes, total = {command, *command.children(recursive=True), server} - {None}, 0
    for each in processes:
        with suppress(psutil.Error):
            total += each.memory_info().rss
    return total / 1e9


def timed(workspace, *words):
    started, peak = time.perf_counter(), 0
    with psutil.Popen([NEARHIRE, "--home", workspace.home, *words]) as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, resident(command, process.find(workspace.home / "neo4j")))
            time.sleep(0.5)
    print(f"`{words[0]}`: {time.perf_counter() - started:.0f} s, {peak:.1f} GB", flush=True)
    if command.returncode:
        raise SystemExit(command.returncode)


def recall(workspace):
    """Of exact top tens, the share in the stored top tens. Exact lists are what `match` ranks live."""
    from app.workflows import models

    matcher, rng = models.matcher(workspace), np.random.default_rng(0)
    snapshot, version = matcher.snapshot, models.published(workspace).version
    config = matcher.material.config.model_copy(update={"exact_pairs": 2**62})
    jobs, members = (
        np.sort(rng.choice(snapshot.listed(side), LISTS, replace=False)) for side in (JOB, MEMBER)
    )
    rankings = {
        JOB: matcher.ranking(JOB, snapshot.jobs(jobs), config=config).lists(10, csagnn=False),
        MEMBER: matcher.ranking(MEMBER, config=config).lists(10, members, csagnn=False),
    }
    for relation in STORED_LISTS:
        exact, ends = pd.concat(rankings[relation.source]), list(ID_COLUMNS[relation.source])
        stored = [lists.one(workspace.graph, relation, id, version)[:10] for id in exact[ends[0]].unique()]
        found = len(exact.merge(pd.DataFrame(chain(*stored)), on=ends))
        print(f"Recall of {relation.type}: {found / len(exact):.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["load", "train", "recall"])
    parser.add_argument("--size", default="10x")
    parser.add_argument("--seed", default="11")
    options = parser.parse_args()
    home, tables = options.folder.resolve() / "home", options.folder / "tables"
    with closing(Workspace(home, read_settings(home))) as workspace:
        try:
            if "load" in options.parts:
                if not tables.exists():
                    timed(
                        workspace, "sample", "--size", options.size, "--seed", options.seed, "--out", tables
                    )
                timed(workspace, "load", tables)
            if "train" in options.parts:
                timed(workspace, "train")
            if "recall" in options.parts:
                recall(workspace)
        finally:
            workspace.server.stop()


if __name__ == "__main__":
    main()
