"""Snapshots made by hand, so that the models are tested with no database."""

import numpy as np
import pandas as pd
import pytest
import torch

from graphdb import schema
from ml.config import MatchingConfig
from ml.matcher import Matcher
from ml.material import Material
from ml.recommenders.registry import Spec
from ml.snapshot import STATED, Snapshot, describe
from ml.training import train

TINY = "google/bert_uncased_L-2_H-128_A-2"
QUICK = {
    "text": {"title_encoder": TINY},
    "whin": {"size": 16, "max_rounds": 2, "round_steps": 15},
    "csagnn": {"size": 8, "tokens": 8, "max_rounds": 2, "round_steps": 20, "learning_rate": 0.01},
}
TRADES = ["nurse", "software developer", "truck driver", "accountant", "chef", "lawyer"]


def snapshot_of(nodes, links):
    """`nodes` maps a type to `describe`'s arguments, and `links` a relation to (source, target[, start])."""
    tables = {
        node: pd.DataFrame(
            [describe(f"{node.label}{row:04}", **own) for row, own in enumerate(nodes.get(node, []))],
            columns=list(describe("")),
        )
        for node in schema.NODE_TYPES
    }
    stated = {}
    for relation in STATED:
        rows = [(*link, np.nan, np.nan)[:4] for link in links.get(relation, [])]
        table = pd.DataFrame(rows, columns=["source", "target", "start", "end"], dtype=float)
        table = table.astype({"source": int, "target": int}).drop_duplicates(["source", "target"])
        stated[relation] = table.sort_values(["source", "target"], ignore_index=True)
    return Snapshot(tables, stated)


def market_of(members=240, jobs=90, applications=900, dated=False, random_applications=False, seed=0):
    """Node `n` is of trade `n % 6`. Half of each trade have an empty profile, but have connections."""
    rng, trades = np.random.default_rng(seed), len(TRADES)

    def alike(node, count):
        return int(rng.integers(count // trades)) * trades + node % trades

    full = [member for member in range(members) if member // trades % 2]
    applied = [
        (
            m,
            rng.integers(jobs) if random_applications else alike(m, jobs),
            rng.integers(900) if dated else np.nan,
        )
        for m in rng.integers(members, size=applications)
    ]
    known = {(m, alike(m, members) if n else rng.integers(members)) for m in range(members) for n in range(4)}
    return snapshot_of(
        {
            schema.MEMBER: [
                {"titles": [TRADES[m % trades]], "body": "Works hard." * (m % 4)} if m in full else {}
                for m in range(members)
            ],
            schema.JOB: [{"titles": [f"{TRADES[j % trades]} grade {j // trades}"]} for j in range(jobs)],
            schema.SKILL: [{"titles": [f"{TRADES[s % trades]} skill {s}"]} for s in range(30)],
            schema.COMPANY: [{"titles": [f"Company {c}"]} for c in range(12)],
            schema.SCHOOL: [{"titles": [f"School {s}"]} for s in range(6)],
        },
        {
            schema.APPLIED_TO: applied,
            schema.CONNECTED_TO: [sorted(pair) for pair in known if pair[0] != pair[1]],
            schema.MASTERS: [(m, alike(m, 30)) for m in full for _ in range(3)],
            schema.REQUIRES: [(j, alike(j, 30)) for j in range(trades, jobs) for _ in range(3)],
            schema.POSTED: [(alike(j, 12), j) for j in range(jobs)],
            schema.WORKED_AT: [(m, alike(m, 12), 0, np.inf) for m in full],
            schema.STUDIED_AT: [(m, rng.integers(6)) for m in full],
        },
    )


@pytest.fixture(scope="session")
def make_snapshot():
    return snapshot_of


@pytest.fixture(scope="session")
def make_market():
    return market_of


@pytest.fixture(scope="session")
def make_material(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache") / "text.sqlite"

    def make(snapshot, device="cpu", **sections):
        config = QUICK | {k: QUICK[k] | v if k in QUICK else v for k, v in sections.items()}
        return Material(snapshot, MatchingConfig(**config), cache, torch.device(device))

    return make


@pytest.fixture(scope="session")
def matcher(make_material):
    """Trained on the usual market."""
    material = make_material(market_of())
    return Matcher(train(material), material)


@pytest.fixture(scope="session")
def brief():
    """A model by name, with a schedule that suits a tiny market."""

    def spec(name):
        asked = Spec.parse(name)
        short = {"max_rounds": "1", "round_steps": "12", "tokens": "16", "batch": "96"}
        given = {option: value for option, value in short.items() if asked.takes(option)}
        return Spec(asked.name, given | asked.given)

    return spec
