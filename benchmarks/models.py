"""Every model on real data, and the papers' claims: `python benchmarks/models.py DATA RESULTS`.

DATA is as for `quality.py`. Each figure is appended to RESULTS as it is measured, and a run that was cut
short goes on from there. The tables of docs/comparison.md are printed from that file.
"""

import argparse
import json
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from quality import SIDES, snapshot_of, truth_of

from graphdb.schema import APPLIED_TO, JOB, MEMBER
from ml.config import MatchingConfig
from ml.episodes import Episode
from ml.evaluation.comparison import Outcome, compare
from ml.evaluation.estimates import EVERYONE, Estimate
from ml.evaluation.exam import THIN_PROFILES, Exam
from ml.evaluation.plan import CUSTOMS, Plan, Protocol, Task
from ml.evaluation.splits import Split
from ml.material import Material
from ml.matrices import incidence
from ml.pool import Pool
from ml.recommenders.registry import MODELS, Spec
from ml.recommenders.study import Study

SAMPLED_PAIRS = 3_000_000
"""The two models that attend to each pair rank as many random lists as hold this many pairs."""
WORD2VEC = [f"{m}:encoder=word2vec,text={t}" for m in ("emb", "emb-uh", "emb-ih") for t in ("titles", "full")]
FIRST_PAPER = [name for name in MODELS if name.startswith("csagnn-")] + ["hgt"]
SECOND_PAPER = [
    *("pop", "itemknn", "emb-uh", "emb-ih", "emb-ihl"),
    *WORD2VEC[2:],
    *("emb-uh:encoder=doc2vec", "emb-ih:encoder=doc2vec"),
]
TABLES = [
    ("truth", ["ndcg@10"], 4),
    ("truth", ["auc"]),
    *((part, CUSTOMS[part].metrics) for part in (Protocol.random, Protocol.per_job)),
    *((part, ["ndcg@10", "recall@100"]) for part in (Task.skills, Task.connections)),
]
CLAIMS = {
    "CSAGNN beats HGT": [("random", "csagnn-paper", "hgt", EVERYONE, "auc")],
    "Pre-training is crucial": [("random", "csagnn-no-csa", "csagnn-no-csa-h", EVERYONE, "auc")],
    "Connections help thin profiles": [("random", "csagnn-paper", "csagnn-no-s", THIN_PROFILES, "auc")],
    "Titles match full text": [
        (part, titles, full, EVERYONE, "ndcg@100")
        for part in ("truth", "per-job")
        for titles, full in zip(WORD2VEC[::2], WORD2VEC[1::2], strict=True)
    ],
}


def against_truth(material, truth, sides, done):
    """Every model, fitted once on the whole input."""
    snapshot, study = material.snapshot, Study(material)
    members, jobs = snapshot.find(MEMBER, truth["member_id"]), snapshot.find(JOB, truth["job_id"])
    targets = incidence(members, jobs, snapshot.matrix(APPLIED_TO).shape)
    split = Split(Episode(snapshot, targets, snapshot.listed(JOB)), None, "")
    exams = {side: Exam(snapshot, split, SIDES[side][0], np.random.default_rng(0)) for side in sides}

    def sit(spec, side):
        width = snapshot.count(MEMBER) if side == "jobs" else len(split.test.jobs)
        lists = SAMPLED_PAIRS // width if spec.takes("skills") else len(truth)
        return exams[side].marks(spec.fit(study), material.config, lists)

    for model in [*reversed(MODELS), *WORD2VEC]:
        for side in sides:
            if (side, model) not in done:
                (outcome := Outcome()).add(partial(sit, Spec.parse(model), side))
                yield side, model, outcome


def by_plan(material, side, done, models=(), **plan):
    """As `nearhire evaluate` does it, on the input alone."""
    if not done:
        specs = list(map(Spec.parse, models))
        for comparison in compare(material, Plan(specs, side=SIDES[side][0], **plan)):
            yield from ((side, model, outcome) for model, outcome in comparison.outcomes.items())


def measure(part, material, folder, sides, done, seeds):
    if part == "truth":
        return against_truth(material, truth_of(folder), sides, done)
    if part == "random":
        if not (folder / "input" / "connections.csv").exists():
            return []
        return by_plan(material, sides[0], done, FIRST_PAPER, protocol=Protocol.random, seeds=seeds)
    if part == "per-job":
        return by_plan(material, "jobs", done, SECOND_PAPER, protocol=Protocol.per_job)
    return by_plan(material, "members", done, tasks=[Task(part)], queries=500)


def record(results, name, material, folder, sides, parts, seeds):
    snapshot = material.snapshot
    pool = Pool(snapshot, snapshot.jobs(snapshot.listed(JOB)), JOB, material.config)
    filtered = not pool.within_reach(np.arange(len(pool.jobs))).all()
    for part in parts:
        done = {
            (row["for"], row["model"]) for row in read(results) if (row["set"], row["part"]) == (name, part)
        }
        for side, model, outcome in measure(part, material, folder, sides, done, seeds):
            marks = {
                "/".join(key): [e.queries, e.draws.round(5).tolist()] for key, e in outcome.marks.items()
            }
            row = {
                "set": name,
                "part": part,
                "for": side,
                "model": model,
                "seconds": round(outcome.seconds, 1),
            }
            with results.open("a") as file:
                print(
                    json.dumps(row | {"reason": outcome.reason, "filtered": filtered, "marks": marks}),
                    file=file,
                )


def read(results):
    return list(map(json.loads, results.read_text().splitlines())) if results.exists() else []


def figure(row, metric, group=EVERYONE):
    found = row["marks"].get(f"{group}/{metric}") if row else None
    return found and Estimate(np.array(found[1]), found[0])


def table(rows, part, metrics, digits=3):
    """Markdown. A figure that may come from a sample of the lists has half its interval beside it."""
    cells = defaultdict(dict)
    for row in sorted(rows, key=lambda row: (row["set"], row["for"])):
        if row["part"] == part and all(found := [figure(row, metric) for metric in metrics]):
            text = " / ".join(f"{estimate.value:.{digits}f}" for estimate in found)
            if part == "truth" and "@" in metrics[0] and Spec.parse(row["model"]).takes("skills"):
                text += f" ±{np.diff(found[0].interval)[0] / 2:.3f}"
            cells[f"`{row['set']}` {row['for']}"][row["model"]] = text
    order = {name: place for place, name in enumerate(MODELS)}
    models = dict.fromkeys(model for column in cells.values() for model in column)
    lines = [[" / ".join(metrics), *cells], ["---"] * (1 + len(cells))]
    for model in sorted(models, key=lambda model: order.get(model.partition(":")[0], -1)):
        lines.append([f"`{model}`", *(column.get(model, "") for column in cells.values())])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def beside_peers(rows, peers):
    for row in rows:
        peer = {"itemknn": "ItemKNN", "lightgcn": "LightGCN", "pop": "Pop"}.get(row["model"])
        if row["part"] == "truth" and (theirs := peers[f"{row['set']}:{row['for']}"].get(peer)):
            ratios = {metric: round(figure(row, metric).value / value, 3) for metric, value in theirs.items()}
            yield f"{row['set']} {row['for']} {peer}: theirs {theirs['ndcg@10']}, ratios {ratios}"


def claims(rows):
    """Each difference is paired. It counts as one only where its interval excludes 0."""
    found = {(row["set"], row["for"], row["part"], row["model"]): row for row in rows}
    for claim, tests in CLAIMS.items():
        yield claim
        for part, first, second, group, metric in tests:
            for name, side in dict.fromkeys(key[:2] for key in found):
                one, other = (
                    figure(found.get((name, side, part, m)), metric, group) for m in (first, second)
                )
                if one and other and (gap := one - other).interval and gap.draws.any():
                    low, high = gap.interval
                    verdict = "above" if low > 0 else "below" if high < 0 else "level with"
                    yield (
                        f"  {name} {side}, {part}: {first} ({one.value:.3f}) is {verdict} {second} "
                        f"({other.value:.3f}) in {metric}: {gap.value:+.3f}, from {low:+.3f} to {high:+.3f}"
                    )
    testable = sorted({row["set"] for row in rows if row["filtered"]})
    yield f"The filter helps\n  Sets in which it removes any pair: {', '.join(testable) or 'none'}"


def main():
    parts = ["truth", "random", "per-job", "skills", "connections"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--sets", nargs="*", help="by default, all; with none, only the tables are printed")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seeds", type=int, default=3, help="for the random protocol")
    options = parser.parse_args()

    peers, sides = json.loads((options.data / "peers.json").read_text()), defaultdict(list)
    for name, side in (row.split(":") for row in peers):
        sides[name].append(side)
    for name in sides if options.sets is None else options.sets:
        with TemporaryDirectory() as home:
            folder, cache = options.data / name, Path(home, "text.sqlite")
            material = Material(snapshot_of(folder, Path(home)), MatchingConfig(), cache, torch.device("cpu"))
            record(options.results, name, material, folder, sides[name], options.parts, options.seeds)

    rows = read(options.results)
    for part, *shown in TABLES:
        print(part, table(rows, part, *shown), sep="\n", end="\n\n")
    print(*beside_peers(rows, peers), *claims(rows), sep="\n")


if __name__ == "__main__":
    main()
