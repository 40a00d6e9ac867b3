"""Kills commands and the server at random moments, with a reader running: `python benchmarks/soak.py`.

A story of loads, trainings, a refresh, a backup and a restore first runs undisturbed. It is then repeated in
new homes, with SIGKILL. After each kill nothing may be lost or mixed, and once a command has been run again
the graph must equal that of the undisturbed run exactly. It needs `fork`.
"""

import argparse
import itertools
import logging
import math
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from soaking import children, reader, state, story
from soaking.children import FORK, Child
from soaking.state import Fault, State

_VICTIMS = ("command", "server", *["command"] * 4, "both", *["command"] * 3)
_MOST_IN_A_ROW = 4


class Soak:
    def __init__(self, folder, kills, seed, quick):
        self.root, self.kills, self.quick, self.rng = folder, kills, quick, random.Random(seed)
        self.stages = story.QUICK if quick else tuple(story.STAGES)
        self.states, self.phases = [State()], {}
        self.landed, self.reads = Counter(), Counter()

    def run(self):
        story.write_tables(self.root)
        with self._new_home() as folder:
            for stage in self.stages:
                self.phases[stage] = self._complete(stage, folder)
                self.states.append(_state(folder))
                _say(f"undisturbed: {stage}")
        while self.landed.total() < self.kills:
            with self._new_home() as folder:
                self._round(folder)

    def _round(self, folder):
        number, done = FORK.Value("i", 0, lock=False), FORK.Event()
        reading = None
        for number.value, stage in enumerate(self.stages):
            before, after = self.states[number.value : number.value + 2]
            for _ in range(min(_MOST_IN_A_ROW, math.ceil(self.kills / len(self.stages)))):
                if self.landed.total() == self.kills or not self._kill(stage, folder):
                    break
                state.check_partway(now := _state(folder), before, after)
                if now.records == after.records != before.records:
                    break  # another kill would find nothing left to write
            phases = self._complete(stage, folder)
            if len(phases) >= len(self.phases[stage]):
                self.phases[stage] = phases  # Java has warmed up since the first run
            if differences := _state(folder).differences(after):
                raise Fault(f"after '{stage}', these differ from the undisturbed run: {differences}")
            if left := [
                *folder.rglob(".nearhire-*"),
                *folder.rglob("*.previous"),
                *children.javas(folder)[1:],
            ]:
                raise Fault(f"after '{stage}', these are left over: {left}")
            if reading:
                reading.catch_up()
            else:  # not earlier, or it would start the server and so rule out the importer
                home = story.workspace(folder)
                reading = Child(reader.read_until, done, home, self.states, number, self.rng.random())
            if self.landed.total() == self.kills:
                break
        done.set()
        reading.finish()
        if reading.error:
            raise Fault(f"the reader was told: {reading.error}")
        self.reads += reading.result

    def _kill(self, stage, folder):
        """False if the command ended first."""
        command = Child(story.STAGES[stage], folder)
        phases = self.phases[stage][:-2] if self.quick else self.phases[stage]  # a miss costs another round
        if not command.reach(*children.draw(phases, self.rng)):
            if command.error:
                raise Fault(f"'{stage}' failed with no kill: {command.error}")
            return False
        javas, phase = children.javas(folder), command.phase
        victim = _VICTIMS[self.landed.total() % len(_VICTIMS)] if javas else "command"
        if victim != "server":
            command.process.kill()
        if victim != "command":
            _end(javas)
        if victim == "server" and stage != "first load":
            story.workspace(folder).server.start()  # as any other command would, so that this one may go on
        command.finish()
        self.landed[stage, phase, victim] += 1
        _say(f"kill {self.landed.total()}: {victim}, in {stage}: {phase}. {command.error or ''}")
        return True

    def _complete(self, stage, folder):
        command = Child(story.STAGES[stage], folder)
        phases = command.finish()
        if command.error or command.process.exitcode:
            raise Fault(f"'{stage}' failed with no kill: {command.error}")
        return phases

    @contextmanager
    def _new_home(self):
        """A quick soak keeps one server and empties it, so its first load goes over Bolt."""
        folder = self.root / "round"
        if self.quick:
            with closing(story.workspace(folder)) as home:
                home.graph.write("MATCH (n) DETACH DELETE n")
                for index in home.graph.read("SHOW VECTOR INDEXES YIELD name"):
                    home.graph.write(f"DROP INDEX {index['name']}")
                shutil.rmtree(home.cache, ignore_errors=True)
        yield folder
        if not self.quick:
            _end(children.javas(folder))
            shutil.rmtree(folder)


def _state(folder):
    with closing(story.workspace(folder)) as home:
        return state.read(home)


def _end(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    time.sleep(0.3)


def _say(text, started=time.monotonic()):  # noqa: B008
    print(f"{time.monotonic() - started:4.0f} s  {text}", file=sys.stderr, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="Only a load and two trainings, on one server.")
    options = parser.parse_args()
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are ended
    logging.disable()
    story.prepare()
    with TemporaryDirectory(prefix="nearhire-soak-") as folder:
        soak = Soak(Path(folder).resolve(), options.kills, options.seed, options.quick)
        try:
            soak.run()
        except Fault as fault:
            sys.exit(f"FAILED: {fault}")
        finally:
            _end([*children.FORK.active_children(), *children.javas(soak.root)])
    for (stage, phase), kills in itertools.groupby(sorted(soak.landed.items()), lambda kill: kill[0][:2]):
        print(f"{stage:12}{phase:42}{', '.join(f'{count} {victim}' for (*_, victim), count in kills)}")
    print(f"Survived {soak.landed.total()} kills. Reads: {dict(soak.reads)}")


if __name__ == "__main__":
    main()
