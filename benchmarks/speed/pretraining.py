"""Time to the same validation AUC, in 32 dimensions, with the same inputs, loss and held-out links.

Each baseline trains for a set time. The goal is the best AUC that it reaches, and its time that of the first
checkpoint that comes within 0.002 of it. nearhire is run afresh, for longer each time, until it is there too.
"""

import json
import subprocess
from pathlib import Path

import numpy as np

from benchmarks.speed.harness import Result, Row, apart, clock, watching

_STEPS = [*((1, steps) for steps in range(30, 100, 10)), (2, 60), (3, 50), (10, 25)]
_CLOSE = 0.002


def rows(stage):
    stage.save_snapshot()
    apart(write_task, stage)
    runs = {}
    for recipe, name, target, seconds in (
        ("paper", "PyG's sampler and `RGCNConv`, the paper's settings", 20, stage.patience),
        ("fastest", "The same, with its fastest settings", 3, stage.patience / 4),
    ):
        theirs = stock(stage, recipe, seconds)
        for schedule in _STEPS:
            run = runs[schedule] = runs.get(schedule) or apart(ours, stage, *schedule)
            if reached := run.facts["auc"] >= theirs.facts["auc"]:
                break
        work = f"Pre-training {'to' if reached else 'short of'} an AUC of {theirs.facts['auc']:.3f}"
        yield Row(work, name, target, run, theirs)


def ours(stage, rounds, steps):
    from ml.neural.device import seeded
    from ml.neural.pretraining import pretrain

    material = stage.material(whin={"size": 32, "max_rounds": rounds, "round_steps": steps})
    texts = material.texts.means
    with seeded(0), clock() as result:
        rng = np.random.default_rng(0)
        _, auc = pretrain(material.snapshot, texts, material.config.whin, rng, material.device)
    result.facts = {"auc": auc, "steps": rounds * steps}
    return result


def write_task(stage):
    """The validation split is the first that `pretrain` draws from its seed."""
    from graphdb.schema import RELATIONS
    from ml.neural import pretraining
    from ml.neural.hetero import forward
    from ml.neural.whin import Whin

    material, rng = stage.material(), np.random.default_rng(0)
    split, held_out = pretraining.validation_links(material.snapshot, rng, material.device)
    whin = Whin.reading(material.texts.means, material.config.whin, material.device)
    inputs = whin.prepare(split.visible, material.texts.means).inputs
    arrays = {f"x {label}": x.cpu().numpy() for label, x in inputs.items()}
    for relation in RELATIONS:
        name = " ".join(forward(relation))
        arrays[f"links {name}"] = split.visible.links(relation)[["source", "target"]].to_numpy(np.int64).T
        arrays[f"held {name}"] = held_out[relation].cpu().numpy()
    np.savez(stage.folder / "task.npz", **arrays)
    return Result()


def stock(stage, recipe, seconds):
    script = Path(__file__).with_name("stock_rgcn.py")
    command = [stage.pyg_python, "-I", script, stage.folder / "task.npz", recipe, str(seconds)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        with watching(process.pid) as peak:
            process.stdout.readline()  # what follows only measures the checkpoints
        curve = [json.loads(line) for line in process.stdout]
    best = max(point["auc"] for point in curve)
    first = next(point for point in curve if point["auc"] >= best - _CLOSE)
    return Result(first["seconds"], peak[0], first | {"curve": curve})
