"""Ranking quality on real data, beside the peers, with ablations: `python benchmarks/quality.py DATA`.

DATA holds `peers.json` and a folder per set, with `input/` (the tables) and `truth.csv` (held-out pairs).
Only the benchmarks read the truth. Each set is loaded into a Neo4j of its own, and trained once per seed.
"""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch

from app.workflows import loading
from app.workspace import Workspace
from graphdb.schema import JOB, MEMBER
from ml.config import MatchingConfig, ModelName
from ml.matcher import Matcher
from ml.material import Material
from ml.store.export import export_snapshot
from ml.training import train

SIDES = {"jobs": (JOB, "job_id"), "members": (MEMBER, "member_id")}


def ndcg(ranking, truth, column):
    """nDCG@10, averaged over every query in the truth."""
    pool, relevant = ranking.pool, truth.groupby(column).size()
    owners = pool.jobs.table if pool.side == JOB else pool.snapshot.nodes[MEMBER]
    queries = np.flatnonzero(owners["id"].isin(relevant.index))
    hits = pd.concat(ranking.lists(10, queries, csagnn=False)).merge(truth)
    gains = (1 / np.log2(hits["rank"] + 1)).groupby(hits[column]).sum()
    ideal = np.cumsum(1 / np.log2(np.arange(10) + 2))[relevant[gains.index].clip(upper=10) - 1]
    return float((gains / ideal).sum() / len(relevant))


def variants(material, sides):
    """(column, side, ranking) for one training run."""
    matcher = Matcher(train(material), material)
    for side in sides:
        ranking = matcher.ranking(SIDES[side][0])
        yield "default", side, ranking
        for network in ("whin", "csagnn"):
            rest = {name: weight for name, weight in ranking.ranker.neural.items() if name != network}
            ranker = ranking.ranker.model_copy(update={"neural": rest})
            yield (
                f"no {network}",
                side,
                ranking if ranker == ranking.ranker else replace(ranking, ranker=ranker),
            )
        yield "csagnn alone", side, matcher.ranking(SIDES[side][0], model=ModelName.csagnn)


def snapshot_of(folder, home):
    workspace = Workspace(home)
    workspace.settings = workspace.settings.model_copy(update={"neo4j_uri": None})
    try:
        loading.load(workspace, [folder / "input"])
        return export_snapshot(workspace.graph)
    finally:
        workspace.server.stop()


def truth_of(folder):
    return pd.read_csv(folder / "truth.csv", dtype=str, keep_default_na=False)


def measure(folder, sides, seeds, home):
    snapshot, truth = snapshot_of(folder, home), truth_of(folder)
    for seed in seeds:
        for network in [True, False][: 1 + (folder / "input" / "connections.csv").exists()]:
            config = MatchingConfig(seed=seed, network=network)
            material, measured = Material(snapshot, config, home / "text.sqlite", torch.device("cpu")), {}
            for column, side, ranking in variants(material, sides):
                if network or column == "default":
                    if ranking not in measured:
                        measured[ranking] = ndcg(ranking, truth, SIDES[side][1])
                    yield side, seed, column if network else "no network", measured[ranking]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="*", help="by default, all")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()

    peers = defaultdict(dict)
    for row, results in json.loads((options.data / "peers.json").read_text()).items():
        name, side = row.split(":")
        peers[name][side] = max(
            found["ndcg@10"] for peer, found in results.items() if not peer.startswith("(")
        )
    rows = []
    for name in options.sets or peers:
        with TemporaryDirectory() as home:
            for result in measure(options.data / name, peers[name], options.seeds, Path(home)):
                rows.append((name, *result))
                print(*rows[-1], file=sys.stderr, flush=True)

    runs = pd.DataFrame(rows, columns=["set", "for", "seed", "column", "ndcg"])
    table = runs.pivot_table("ndcg", ["set", "for"], "column", sort=False)
    table.insert(0, "best peer", [peers[name][side] for name, side in table.index])
    table.insert(2, "sd", runs[runs["column"] == "default"].groupby(["set", "for"])["ndcg"].std())
    table.insert(3, "ratio", table["default"] / table["best peer"])
    print(table.round(4).to_string())
    print(f"Geometric mean of the ratios: {np.exp(np.log(table['ratio']).mean()):.3f}")


if __name__ == "__main__":
    main()
