"""The lease between writers, and the gates between a writer and its readers."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphdb import export, lease, lists, revision
from graphdb.errors import BusyError, NearhireError
from graphdb.schema import JOB, MEMBER, TOP_CANDIDATE


def test_places_take_turns(graph):
    inside, seen = [], []

    def run(place):
        with lease.held(graph, place):
            inside.append(place)
            time.sleep(0.2)
            seen.append(list(inside))
            inside.remove(place)

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, "abc"))
    assert sorted(seen) == [["a"], ["b"], ["c"]]
    assert graph.read("MATCH (n) RETURN n") == []


def test_a_refresh_that_may_not_wait_says_who_is_running(graph, run_cli):
    with lease.held(graph, "another-machine:/data"):
        result = run_cli("refresh", "--wait", "0s", "--format", "json")
    assert (result.code, json.loads(result.stdout)[0]["outcome"]) == (4, "busy")
    assert "another-machine:/data" in result.stderr


def test_a_lease_outlasts_its_term_while_its_holder_lives(graph, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 2)
    with lease.held(graph, "here"), pytest.raises(BusyError), lease.held(graph, "there", wait=3):
        pass


def test_a_stalled_holder_is_replaced_and_can_write_no_more(graph):
    with lease.held(graph, "here") as stalled:
        graph.write("MATCH (lease:Lease) SET lease.expires_at = datetime() - duration('PT1S')")
        with lease.held(graph, "there", wait=0), pytest.raises(NearhireError, match="took over"):
            stalled.write("CREATE (:Late)")
    assert graph.read("MATCH (late:Late) RETURN late") == []


def test_a_reader_sees_a_list_whole_while_it_is_replaced(graph):
    graph.write("UNWIND range(0, 19) AS n CREATE (:Job:Nearhire {uid: 'Job:' + n, id: toString(n)})")
    graph.write("UNWIND range(0, 49) AS n CREATE (:Member:Nearhire {uid: 'Member:' + n, id: toString(n)})")
    graph.write(revision.BUMP)

    [jobs], [members] = export.pages(graph, JOB), export.pages(graph, MEMBER)

    def write(held, round):
        entries = [[members[n + round % 2 * 25], n + 1, float(round), 0.0, 0] for n in range(25)]
        gone = [key for page in lists.every(graph, TOP_CANDIDATE, "v") for key in page["key"]]
        lists.change(held, TOP_CANDIDATE, lists.Changes(gone, [], [(job, entries) for job in jobs]), "v")

    with lease.held(graph, "here") as held, ThreadPoolExecutor() as pool:
        write(held, 0)
        writing, rounds = pool.submit(lambda: [write(held, round) for round in range(1, 80)]), set()
        while not writing.done():
            entries = lists.one(graph, TOP_CANDIDATE, "7", "v")
            assert [entry["rank"] for entry in entries] == list(range(1, 26))
            [round] = {entry["score"] for entry in entries}
            rounds.add(round)
        writing.result()
    assert len(rounds) > 5
