"""Every command as users call it, on an awkward sample. It prints a Markdown table.

    python -m benchmarks.commands FOLDER [--size paper] [--seed N] [--brief] [--reuse] [--only GROUP ...]

FOLDER keeps the input, the home and what each command printed. The server is stopped at the end.
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.awkward import CROWDED, HUBS, LONGEST, read, roughen
from benchmarks.refresh import write_changes
from benchmarks.speed.harness import watching
from graphdb.queries import NAMED
from graphdb.server import process

INSIDER, HUB, _ = HUBS
BRIEF = {
    f"NEARHIRE_MATCHING__{network}__{setting}": value
    for network in ("WHIN", "CSAGNN")
    for setting, value in (("MAX_ROUNDS", "1"), ("ROUND_STEPS", "3"))
}


def named_queries(job, member):
    given = {"job": job, "member": member}
    for name, query in NAMED.items():
        yield " ".join(["query", name, *(f"--param {p}={given[p]}" for p in query.parameters if p in given)])


def groups(job, member):
    """Each group leaves a trained home as it found it."""
    return {
        "help": ["--help"],
        "load": ["load input", "load input  # again"],
        "train": ["train"],
        "refresh": ["refresh  # nothing changed"],
        "stored": [
            "db status",
            "model list",
            *(f"match --job {id}" for id in (job, CROWDED)),
            *(f"match --member {id}" for id in (member, HUB)),
        ],
        "live": [
            f"match --job {job} --top 100",
            f"match --job {CROWDED} --pool applicants",
            "match --text posting.txt",
            "match --text longest.txt",
        ],
        "explain": [
            f"explain --job {job} --member {member}",
            f"explain --job {CROWDED} --member {HUB}",
            f"explain --job {LONGEST} --member {LONGEST}",
        ],
        "query": list(dict.fromkeys([*named_queries(job, member), *named_queries(CROWDED, HUB)])),
        "export": [
            "export matches --for jobs --out matches.csv",
            "export tables --out tables",
            f"export member --member {HUB} --out member.json",
        ],
        "audit": ["audit input/demographics.csv"],
        "evaluate": ["evaluate --model itemknn --model emb --queries 200"],
        "change": [
            "db backup backup.zip --force",
            "load changes  # 1% of the members and jobs",
            "refresh  # after that",
            f"erase --member {INSIDER}",
            f"erase --lift {INSIDER}",
            "db restore backup.zip --force",
        ],
    }


def start(folder, line, output=None):
    command = [Path(sys.executable).with_name("nearhire"), "--home", "home"]
    return subprocess.Popen(
        command + shlex.split(line, comments=True),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=output or subprocess.DEVNULL,
        stderr=output,
    )


def prepare(folder, size, seed):
    folder.mkdir(parents=True, exist_ok=True)
    if start(folder, f"sample --size {size} --seed {seed} --demographics --out input").wait():
        sys.exit("Give an empty folder, or --reuse.")
    write_changes(folder / "input", folder / "changes", 0.01, seed)
    roughen(folder / "input", seed)
    jobs = read(folder / "input", "jobs").set_index("id")
    for name, job in (("posting", jobs.iloc[0]), ("longest", jobs.loc[LONGEST])):
        text = f"{job['title']}\nCompany: {job['company']}\n{job['description']}"
        (folder / f"{name}.txt").write_text(text, "utf-8")


def ordinary_pair(tables):
    """An open job, and a member who has neither applied to it nor declined it."""
    job = read(tables, "jobs").query("status == 'open'")["id"].iloc[0]
    taken = read(tables, "applications").query("job_id == @job")["member_id"]
    members = read(tables, "members").query("discoverable == 'true' and summary != ''")["id"]
    return job, members[~members.isin(taken)].iloc[len(members) // 2]


def neo4j_usage(folder):
    """The server's process id, its CPU seconds and the gigabytes that it holds."""
    if not (server := process.find(folder / "home" / "neo4j")):
        return None, 0, 0
    return server.pid, sum(server.cpu_times()[:2]), server.memory_info().rss / 1e9


def children_cpu():
    return sum(psutil.Process().cpu_times()[2:4])


def measure(folder, line, log):
    """Print the command's row, and return whether it succeeded."""
    log.write(f"\n$ nearhire {line}\n")
    log.flush()
    (server, server_cpu, _), cpu, began = neo4j_usage(folder), children_cpu(), time.perf_counter()
    child = start(folder, line, log)
    with watching(child.pid) as peak:
        failed = child.wait()
    seconds, cpu = time.perf_counter() - began, children_cpu() - cpu
    server_now, server_cpu_now, server_gb = neo4j_usage(folder)
    server_cpu = server_cpu_now - (server_cpu if server_now == server else 0)
    command, _, note = line.partition("  #")
    print(
        f"| `{command}`{note}{' **failed**' if failed else ''} | {seconds:.1f} s | {cpu:.1f} s "
        f"| {peak[0]:.1f} GB | {server_cpu:.1f} s | {server_gb:.1f} GB |",
        flush=True,
    )
    return not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", choices=["small", "paper", "10x"], default="small")
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--brief", action="store_true", help="train each network for three steps")
    parser.add_argument("--reuse", action="store_true", help="use the folder's input and trained home")
    parser.add_argument("--only", nargs="+", choices=list(groups("", "")), help="run just these groups")
    options = parser.parse_args()
    folder = options.folder.resolve()
    os.environ.update(BRIEF if options.brief else {})
    if not options.reuse:
        prepare(folder, options.size, options.seed)
    lines = groups(*ordinary_pair(folder / "input"))
    setup = {"load", "train"}
    wanted = set(options.only or lines.keys() - setup) | (set() if options.reuse else setup)
    chosen = ["db start"] * options.reuse + [line for name in lines if name in wanted for line in lines[name]]

    print("| `nearhire …` | Wall | CPU | Peak memory | Neo4j's CPU | Its memory after |")
    print("|---|--:|--:|--:|--:|--:|")
    try:
        with (folder / "commands.log").open("a") as log:
            succeeded = [measure(folder, line, log) for line in chosen]
    finally:
        start(folder, "db stop").wait()
    if not all(succeeded):
        sys.exit(f"A command failed. See {log.name}.")


if __name__ == "__main__":
    main()
