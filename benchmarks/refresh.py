"""A refresh after a small change, beside training: `python benchmarks/refresh.py [--size paper]`.

Times are of whole commands. The overlap is of the stored top tens with those of a ranking of everything.
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from app.workspace import Workspace


def write_changes(sample, out, share, seed):
    """Tables that change `share` of the members and of the jobs.

    Of those members, a third take another's profile and skills, a third are new, with as many connections as
    others have, and a third make ten connections and apply for a job. Of those jobs, a tenth are new, a tenth
    are open ones that close, and the rest get another's text.
    """
    members, jobs, connections, member_skills = (
        pd.read_csv(sample / f"{name}.csv", dtype=str, keep_default_na=False)
        for name in ("members", "jobs", "connections", "member_skills")
    )
    members = members[members["discoverable"] == "true"].sample(frac=1, random_state=seed)
    third = round(share * len(members) / 3)
    edited, donors, copied, active = (members[n * third : (n + 1) * third] for n in range(4))
    heirs = dict(zip(donors["id"], edited["id"], strict=True))
    twins = {id: f"new{seed}-{id}" for id in copied["id"]}
    ties = pd.concat(
        [connections, connections.rename(columns={"member_id": "other_id", "other_id": "member_id"})]
    )

    def handed_on(table, owners):
        return table.assign(member_id=table["member_id"].map(owners)).dropna(subset="member_id")

    jobs = jobs.sample(frac=1, random_state=seed)
    tenth, open_jobs = round(share * len(jobs) / 10), jobs[jobs["status"] == "open"]
    closed, repeated, sought = open_jobs[:tenth], open_jobs[tenth : 2 * tenth], open_jobs[-third:]
    rewritten = jobs[~jobs["id"].isin(closed["id"])][-8 * tenth :]
    today = jobs["posted_at"].max()
    tables = {
        "members": [
            donors[["titles", "summary"]].assign(id=edited["id"].to_numpy()),
            copied.drop(columns=["email", "profile_url"]).assign(id=copied["id"].map(twins)),
        ],
        "member_skills": [handed_on(member_skills, heirs | twins)],
        "connections": [
            handed_on(ties, twins),
            pd.DataFrame(
                {"member_id": active["id"].repeat(10).array, "other_id": members["id"].array[-10 * third :]}
            ),
        ],
        "applications": [
            pd.DataFrame({"member_id": active["id"].array, "job_id": sought["id"].array, "applied_at": today})
        ],
        "jobs": [
            closed[["id"]].assign(status="closed"),
            repeated.assign(id=f"new{seed}-" + repeated["id"], posted_at=today),
            jobs[: len(rewritten)][["title", "description"]].assign(id=rewritten["id"].to_numpy()),
        ],
    }
    out.mkdir()
    for name, parts in tables.items():
        pd.concat(parts).to_csv(out / f"{name}.csv", index=False)


def timed(home, *arguments):
    """The seconds that a command takes, and what it prints."""
    command = [Path(sys.executable).with_name("nearhire"), "--home", home, *map(str, arguments)]
    started = time.perf_counter()
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return round(time.perf_counter() - started, 1), printed


def overlap(home, side, scratch):
    """The share of a fresh ranking's top tens that the stored ones hold."""
    timed(home, "export", "matches", "--for", side, "--top", 25 if side == "jobs" else 10, "--out", scratch)
    fresh = pd.read_csv(scratch, dtype={"job_id": str, "member_id": str}).query("rank <= 10")
    pattern = "(job)-[r:TOP_CANDIDATE]->(member)" if side == "jobs" else "(member)-[r:TOP_JOB]->(job)"
    with closing(Workspace(home)) as workspace:
        stored = workspace.graph.read(
            f"""MATCH {pattern} WHERE r.rank <= 10
            RETURN collect(job.id) AS job_id, collect(member.id) AS member_id"""
        )
    return round(len(fresh.merge(pd.DataFrame(stored[0]))) / len(fresh), 4)


def measure(folder, size, share):
    home, results = folder / "home", {}
    timed(home, "sample", "--size", size, "--out", folder / "sample")
    try:
        results["load"], _ = timed(home, "load", folder / "sample")
        results["train"], _ = timed(home, "train")
        results["refresh, nothing changed"], _ = timed(home, "refresh")
        write_changes(folder / "sample", folder / "changes", share, seed=1)
        results["load of the changes"], _ = timed(home, "load", folder / "changes")
        results["refresh"], printed = timed(home, "refresh", "--format", "json")
        results["summary"] = json.loads(printed)[0]
        results["train / refresh"] = round(results["train"] / results["refresh"], 1)
        return results | {
            f"overlap for {s}": overlap(home, s, folder / "fresh.csv") for s in ("jobs", "members")
        }
    finally:
        timed(home, "db", "stop")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="paper")
    parser.add_argument("--share", type=float, default=0.01)
    parser.add_argument("--folder", type=Path, help="an empty one, to keep the sample and the home in")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        print(json.dumps(measure(options.folder or Path(folder), options.size, options.share), indent=2))
