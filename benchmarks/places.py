"""Time the location filter for 33,000 members and 10,000 jobs."""

import time
from collections.abc import Callable

import numpy as np

from ml.places import Commutes
from ml.places.gazetteer import gazetteer

MEMBERS, JOBS, BLOCK = 33_000, 10_000, 256


def report(title: str, work: Callable[..., object], *arguments: object) -> None:
    start = time.process_time()
    work(*arguments)
    print(f"{title:40}{1000 * (time.process_time() - start):6.0f} ms")


if __name__ == "__main__":
    report("load the gazetteer", gazetteer)
    random = np.random.default_rng(0)
    towns = random.permutation([f"{town.name}, {town.country}" for town in gazetteer().towns])
    block = np.arange(MEMBERS)[None, :], np.arange(BLOCK)[:, None]
    for distinct in (300, 30_000):
        print(f"{distinct:,} distinct locations")
        members, jobs = ([[str(text)] for text in np.resize(towns[:distinct], n)] for n in (MEMBERS, JOBS))
        report("  build, first time", Commutes, members, jobs, 50)
        report("  build for one new job", Commutes, members, [["Berlin"]], 50)
        commutes = Commutes(members, jobs, 50)
        report(f"  {BLOCK} jobs x all members, first time", commutes.allowed, *block)
        report(f"  {BLOCK} jobs x all members, again", commutes.allowed, *block)
