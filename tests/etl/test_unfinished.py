"""A load that stopped between two transactions. `tests/app/test_soak.py` stops them with real kills."""

import json
import shutil
from dataclasses import replace

import pytest

from app.workflows import jobs, loading
from app.workspace import Workspace
from graphdb import loads
from graphdb.bulk import writing
from graphdb.jobs import Job


@pytest.fixture
def cut_short(load, monkeypatch):
    """Load, but stop after some transactions of `size` records."""

    def run(transactions, size, *folder, **given):
        batches = writing._batches

        def dying(changes):
            yield from list(batches(changes))[:transactions]
            raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(writing, "BATCH", size)
            patch.setattr(writing, "_batches", dying)
            load(*folder, **given)

    return run


def test_it_is_reported_until_the_same_tables_are_loaded(
    load, cut_short, small, workspace, contents, run_cli, tmp_path, caplog
):
    load(small, source="ats")
    whole = contents(workspace.graph)
    workspace.graph.write("MATCH (n) DETACH DELETE n")
    cut_short(4, 10, small, source="ats")
    assert 0 < len(contents(workspace.graph)) < len(whole)

    [status] = json.loads(run_cli("db", "status", "--format", "json").stdout)
    [message] = status["unfinished_loads"]
    assert "from the source 'ats'" in message and "is unfinished" in message
    assert message in run_cli("db", "status").stderr
    assert message in load(small, source="other", dry_run=True).notes
    for command in ("train", "refresh"):
        result = run_cli(command)
        assert (result.code, result.stderr) == (1, f"Error: {message}\n")
    assert not caplog.text
    assert run_cli("query", "RETURN 1").code == 0
    assert message in caplog.text

    workspace.graph.write("MATCH (run:Run) DELETE run")
    moved = shutil.copytree(small, tmp_path / "moved")
    assert "completes the unfinished load" in load(moved, source="ats").notes[-1]
    assert contents(workspace.graph) == whole


def test_only_a_load_that_does_all_its_work_completes_it(load, cut_short, workspace, graph):
    tables = {"jobs": "id,title|j1,Cook|j2,Chef", "job_skills": "job_id,skill|j1,Knives"}
    load(jobs="id|old")
    cut_short(1, 1, **tables, sync=True)
    jobs.save(workspace, replace(jobs.read(workspace, "old"), title="Baker", skills=("Bread",)))
    jobs.save(workspace, Job("", "Waiter", "", "", (), ()))
    load(**tables)
    load(jobs="id|j3", sync=True)
    assert len(loads.unfinished(graph)) == 1
    load(jobs="id|j4", job_skills="job_id,skill", sync=True)
    assert loads.unfinished(graph) == []


def test_a_new_skill_is_still_sought_in_the_text_of_earlier_loads(load, cut_short, rows):
    load(members="id,summary|old,Knows Quuxology well|new,")
    cut_short(1, 1, member_skills="member_id,skill|new,Quuxology")
    assert rows("MATCH (s:Skill) RETURN s.name, COUNT { (s)--() }") == [("Quuxology", 0)]
    load(member_skills="member_id,skill|new,Quuxology")
    assert rows("MATCH (m)-[:MASTERS]->() RETURN m.id") == [("new",), ("old",)]


def test_one_whose_files_are_gone_can_be_accepted(cut_short, graph, run_cli, rows):
    cut_short(1, 5, members="id|a|b", jobs="id|j", applications="member_id,job_id|a,j|b,j")
    assert "Kept what" in run_cli("db", "accept").stderr
    assert loads.unfinished(graph) == []
    assert rows("MATCH (a)-[:CO_APPLY]->(b) RETURN a.id, b.id") == [("a", "b")]


def test_one_that_is_running_elsewhere_is_busy_and_not_broken(
    workspace, small, run_cli, tmp_path, monkeypatch
):
    def meanwhile(lease, changes):
        said.extend([run_cli("refresh", "--wait", "0s"), run_cli("db", "status")])

    said = []
    monkeypatch.setattr(writing, "BATCH", 10)
    monkeypatch.setattr(loading, "write", meanwhile)
    loading.load(Workspace(tmp_path, workspace.settings), [small])
    assert said[0].code == 4
    assert "is still running at" in said[1].stderr
