"""Each explorer page's main action on a trained home, alone and with ten users at once.

    python benchmarks/explorer.py HOME [--rounds N] [--browser]

An action is the workflow calls that its page makes, on another job or person each round. The last column is
for the best connected member and the open job with most applicants. `--browser` also opens each page in ten
tabs of headless Chromium at once and counts errors; it needs the `dev` extra.
Shortlist entries that it adds are removed again.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np

from app.workflows import (
    candidates,
    explaining,
    insights,
    jobs,
    matching,
    models,
    network,
    people,
    postings,
    query,
    searching,
    shortlisting,
)
from app.workflows.candidates import Search
from app.workflows.filtering import Filters
from app.workflows.requests import PoolName, Request
from app.workspace import Workspace
from graphdb.cards import Card
from graphdb.jobs import Job
from graphdb.schema import JOB, MEMBER

USERS = 10


class Case(NamedTuple):
    job: Job
    cards: list[Card]
    member: str
    """A candidate who is not on the job's shortlist."""
    stranger: str


def cases(home: Workspace, count: int) -> list[Case]:
    found = [job.id for job in searching.search(home, JOB, "", limit=100_000)]
    random.Random(0).shuffle(found)
    stranger, chosen = searching.search(home, MEMBER, "", limit=1)[0].id, []
    for id in found:
        cards = candidates.find(home, Search(id)).cards
        if member := next((card.id for card in cards if not card.stage and card.id != stranger), None):
            chosen.append(Case(jobs.read(home, id), cards, member, stranger))
            stranger = member
        if len(chosen) == count:
            break
    return chosen


def hardest(home: Workspace, stranger: str) -> Case:
    [crowded] = home.graph.read(
        """MATCH (job:Job:Nearhire {status: 'open'})
        RETURN job.id AS id ORDER BY COUNT { (job)<-[:APPLIED_TO]-() } DESC LIMIT 1"""
    )
    hubs = candidates.describe(home, crowded["id"], [row["id"] for row in insights.best_connected(home, 10)])
    hub = next(card.id for card in hubs if not (card.stage or card.works_there))
    return Case(jobs.read(home, crowded["id"]), hubs, hub, stranger)


def actions(home: Workspace) -> dict[str, Callable[[Case], object]]:
    def pasted(case: Case) -> None:
        posting = postings.from_text(home, f"{case.job.title}\n{case.job.description} {random.random()}")
        candidates.find(home, Search(posting))

    def filtered(case: Case) -> None:
        filters = Filters(skills=case.job.skills[:1], reachable=case.job.has_insiders)
        candidates.find(home, Search(case.job.id, filters=filters))

    def save(case: Case) -> None:
        shortlisting.move(home, case.job.id, case.member, "saved")
        shortlisting.shortlist(home, case.job.id)
        shortlisting.remove(home, case.job.id, case.member)

    def profile(case: Case) -> None:
        for part in (people.profile, people.inferred_skills, people.similar, people.may_know):
            part(home, case.member)
        matching.for_member(home, case.member, Request(top=8))

    return {
        "Job search": lambda case: searching.search(home, JOB, case.job.title[:8]),
        "Person search": lambda case: searching.search(home, MEMBER, (case.cards[0].name or case.member)[:5]),
        "Stored list": lambda case: candidates.find(home, Search(case.job.id)),
        "Its cards": lambda case: candidates.describe(home, case.job.id, [card.id for card in case.cards]),
        "Its longer introduction paths": lambda case: candidates.best_paths(
            home, case.job.id, [card.id for card in case.cards if not card.introducers]
        ),
        "Filtered list": filtered,
        "Pasted description": pasted,
        "Applicants": lambda case: candidates.find(home, Search(case.job.id, pool=PoolName.applicants)),
        "Explanation": lambda case: explaining.explain_match(home, case.job.id, case.member, Request()),
        "Shortlist save": save,
        "Person profile": profile,
        "Network expand": lambda case: network.around(
            home, case.member, network.LAYERS, [f"CONNECTED_TO of {MEMBER.uid(case.member)}"]
        ),
        "Path": lambda case: network.between(home, case.member, MEMBER, case.stranger),
        "Insights for a job": lambda case: insights.talent(home, case.job.id),
        "Connectors": lambda _: insights.best_connected(home),
        "Cypher": lambda case: query.ask(
            home, "best_candidates", {"job": case.job.id}, max_rows=1000, seconds=30
        ),
    }


def timed(action: Callable[[Case], object], case: Case) -> float:
    started = time.perf_counter()
    action(case)
    return 1000 * (time.perf_counter() - started)


def percentiles(milliseconds: list[float]) -> str:
    return " | ".join(f"{value:,.0f}" for value in np.percentile(milliseconds, [50, 95]))


def time_workflows(home: Workspace, warm_up: Case, chosen: list[Case], crowd: list[Case]) -> None:
    """Any error, in any thread, ends the benchmark."""
    named = actions(home)
    for action in named.values():
        action(warm_up)
    alone = {name: [timed(action, case) for case in chosen] for name, action in named.items()}
    hard = hardest(home, warm_up.stranger)
    worst = {name: timed(action, hard) for name, action in named.items()}

    def user(case: Case) -> dict[str, float]:
        order = random.Random(case.job.id).sample(list(named), len(named))
        return {name: timed(named[name], case) for name in order}

    with ThreadPoolExecutor(USERS) as threads:
        together = list(threads.map(user, crowd))
    print(f"| Action, in ms | p50 | p95 | p50, {len(crowd)} users | p95 | A hub |\n|---|--:|--:|--:|--:|--:|")
    for name in named:
        crowded = percentiles([one[name] for one in together])
        print(f"| {name} | {percentiles(alone[name])} | {crowded} | {worst[name]:,.0f} |")


def open_pages(home: Workspace, crowd: list[Case]) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.explorer import browsing

    with browsing.serving(home.home) as url, browsing.chromium() as browser:
        context = browser.new_context(base_url=url)
        context.set_default_timeout(300_000)
        tabs = {context.new_page(): urlencode({"job": case.job.id, "member": case.member}) for case in crowd}
        for path in ("", "why", "shortlists", "people", "network", "insights"):
            for tab, parameters in tabs.items():
                tab.goto(f"/{path}?{parameters}", wait_until="commit")
            for tab in tabs:
                browsing.settle(tab)
            errors = sum(tab.get_by_test_id("stAlertContentError").count() for tab in tabs)
            print(f"/{path} in {len(tabs)} tabs at once: {errors} errors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--browser", action="store_true")
    arguments = parser.parse_args()
    home = Workspace(arguments.home)
    if models.require_published(home).stale:
        print("The graph has changed since training, so the stored lists are not used.")
    warm_up, *rest = cases(home, 1 + USERS + arguments.rounds)
    time_workflows(home, warm_up, rest[USERS:] or rest, rest[:USERS])
    if arguments.browser:
        open_pages(home, rest[:USERS])


if __name__ == "__main__":
    main()
