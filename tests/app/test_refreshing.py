"""The scheduled job, on the small case."""

import json
import shutil
from importlib import import_module

import pytest

from app.workflows import models, publishing, refreshing, training
from app.workflows.refreshing import refresh
from app.workspace import Workspace
from graphdb import registry, revision
from graphdb.errors import NearhireError
from ml.renewal.contest import Verdict
from tests.app.quickly import listed, quick, scores

COMMAND = import_module("app.cli.refresh")


@pytest.fixture
def home(loaded):
    assert refresh(loaded).outcome == "trained"
    return loaded


def everything(home):
    """All but the records of runs."""
    nodes = home.graph.read("MATCH (n) WHERE NOT n:Run RETURN properties(n) ORDER BY n.uid")
    return nodes, home.graph.read("MATCH ()-[r]->() RETURN properties(r) ORDER BY elementId(r)")


def runs(home):
    return [row["run"] for row in home.graph.read("MATCH (r:Run) RETURN r {.*} AS run ORDER BY r.started_at")]


def version(home):
    return models.published(home).version


def test_with_nothing_changed_only_the_run_is_recorded(home, run_cli):
    before = everything(home)
    result = run_cli("refresh", "--format", "json")
    [summary] = json.loads(result.stdout)
    assert (result.code, summary["outcome"], summary["model_version"]) == (0, "unchanged", version(home))
    assert everything(home) == before
    assert [run["outcome"] for run in runs(home)] == ["trained", "unchanged"]
    assert json.loads(run_cli("query", "runs", "--format", "json").stdout)[0]["outcome"] == "unchanged"


def test_a_change_by_cypher_is_scored_with_the_same_model_and_faint_ones_are_not_written(home):
    model, last = version(home), listed(home, "j2")[-1]
    home.graph.write("MATCH (m:Member {id: $id}) SET m.titles = ['Intensive Care Nurse']", id=last)
    summary = refresh(home)
    assert (summary.outcome, version(home)) == ("rescored", model)
    assert last in listed(home, "j2", top=3)
    exact = refresh(home, exact=True)
    assert 0 < summary.embeddings_written < 11
    assert 0 < summary.lists_written < exact.lists_written


def test_a_new_name_moves_nothing_and_leaves_the_lists_current(home, update):
    update("members", "id,name\nm1,Someone Else\n")
    summary = refresh(home)
    assert (summary.lists_written, summary.embeddings_written) == (0, 0)
    assert not models.published(home).stale


def test_metapaths_follow_an_application_made_by_cypher(home):
    pair = "MATCH (:Member {id: 'm2'})-[r:CO_APPLY]-(:Member {id: 'm5'}) RETURN r.weight AS weight"
    assert home.graph.read(pair) == []
    home.graph.write("MATCH (m:Member {id: 'm2'}), (j:Job {id: 'j4'}) CREATE (m)-[:APPLIED_TO]->(j)")
    refresh(home)
    assert home.graph.read(pair) == [{"weight": 1}]
    assert refresh(home).outcome == "unchanged"


@pytest.mark.parametrize("damage", ["reopen", "delete"])
def test_entries_that_went_come_back(home, update, damage):
    before = scores(home)
    if damage == "reopen":
        update("jobs", "id,status\nj1,closed\n")
        assert not home.graph.read("MATCH (:Job {id: 'j1'})-[r:TOP_CANDIDATE|TOP_JOB]-() RETURN r")
        update("jobs", "id,status\nj1,open\n")
    else:
        home.graph.write("MATCH (:Job {id: 'j1'})-[r:TOP_CANDIDATE {rank: 2}]->() DELETE r")
    refresh(home)
    assert scores(home) == before


def test_an_opt_out_leaves_no_trace_however_wide_the_tolerance(home, update):
    update("members", "id,discoverable\nm3,false\n")
    refresh(quick(home, refresh={"tolerance": 1000}))
    after = scores(home)
    shutil.rmtree(home.cache)
    home.graph.write("MATCH (m:Member {id: 'm3'})-[r]-() DELETE r")
    home.graph.write("MATCH (n) REMOVE n.embedding")
    refresh(home, exact=True)
    assert scores(home) == after


def test_new_location_settings_reach_the_stored_lists(home):
    assert refresh(quick(home, location_filter=False)).outcome == "rescored"
    assert home.graph.read("MATCH (:Job {id: 'j1'})-[r:TOP_CANDIDATE]->(:Member {id: 'm5'}) RETURN r")


def test_it_retrains_an_old_model_or_after_a_large_change(home, update):
    home.graph.write("MATCH (m:Model) SET m.trained_at = datetime() - duration({days: 31})")
    summary = refresh(home)
    assert (summary.outcome, summary.reason) == ("trained", "the model was over 30 days old")
    for start, outcome in (0, "rescored"), (15, "trained"):  # two small changes add up
        update("members", "id,titles\n" + "".join(f"new{n},Cook\n" for n in range(start, start + 15)))
        summary = refresh(home)
        assert summary.outcome == outcome
    assert summary.reason == "30% of the members and jobs had changed"


def test_a_worse_model_is_not_published_and_not_tried_again_at_once(home, update, run_cli, monkeypatch):
    model = version(home)
    monkeypatch.setattr(refreshing, "contest", lambda new, current: Verdict(0.1, 0.2, worse=True))
    monkeypatch.setattr(COMMAND, "workspace", lambda _: home)
    home.graph.write("MATCH (m:Model) SET m.trained_at = datetime() - duration({days: 31})")
    update("members", "id,titles\nnew,Data Engineer\n")
    result = run_cli("refresh", "--format", "json")
    [summary] = json.loads(result.stdout)
    assert (result.code, summary["outcome"], summary["new_ndcg"]) == (3, "rejected", 0.1)
    assert version(home) == model
    assert home.graph.read("MATCH (:Job {id: 'j1'})-[r:TOP_CANDIDATE]->(:Member {id: 'new'}) RETURN r")
    assert refresh(home).outcome == "unchanged"


def test_the_previous_model_can_be_restored_and_three_are_kept(home, run_cli):
    assert "no earlier model" in run_cli("model", "restore").stderr
    first, before = version(home), scores(home)
    training.train(quick(home, size=12))
    assert run_cli("model", "restore").code == 0
    assert (version(home), scores(home)) == (first, before)
    assert refresh(home).outcome == "unchanged"

    newer = [training.train(home).version for _ in range(2)]
    kept = json.loads(run_cli("model", "list", "--format", "json").stdout)
    assert [model["model_version"] for model in kept] == [*reversed(newer), first]
    assert len(home.graph.read("MATCH (files:Weights) RETURN files.id")) == 3


def test_a_failed_run_is_recorded_and_the_next_one_mends_what_it_left(home, run_cli, monkeypatch):
    before = scores(home)
    with monkeypatch.context() as patch:
        patch.setattr(publishing.Stored, "write_lists", lambda *_: open("/", "w"))  # noqa: PTH123, SIM115
        with pytest.raises(OSError):
            training.train(quick(home, size=12))
    assert scores(home) != before
    assert runs(home)[-1]["outcome"] == "failed"
    assert refresh(home).outcome == "rescored"
    assert scores(home) == before


def test_another_home_ranks_with_the_same_model(home, tmp_path):
    other = Workspace(tmp_path, home.settings)
    assert listed(other, "j1", top=99) == listed(home, "j1", top=99)
    assert refresh(other).outcome == "unchanged"


def test_a_graph_of_format_1_is_migrated_and_a_newer_one_refused(home, run_cli):
    model, before = version(home), listed(home, "j1", top=99)
    card, weights = registry.files(home.graph, model)
    home.graph.write("MATCH (n:Weights|Run) DELETE n")
    home.graph.write("MATCH (m:Model) REMOVE m.sketch, m.entries, m.scored_at SET m.fingerprint = 'of old'")
    revision.set_format(home.graph, 1)
    assert revision.stored_format(quick(home).graph) == 1  # the files are on another machine

    (folder := home.home / "models" / model).mkdir(parents=True)
    old_card = {name: part for name, part in json.loads(card).items() if name != "validated"}
    (folder / "model.json").write_text(json.dumps(old_card))
    (folder / "weights.safetensors").write_bytes(weights)
    upgraded = quick(home)
    assert revision.stored_format(upgraded.graph) == revision.FORMAT
    shutil.rmtree(folder)
    assert listed(upgraded, "j1", top=99) == before
    assert (refresh(upgraded).outcome, version(upgraded)) == ("rescored", model)

    revision.set_format(home.graph, revision.FORMAT + 1)
    with pytest.raises(NearhireError, match="newer nearhire"):
        refresh(quick(home))
    assert "newer nearhire" in run_cli("query", "best_jobs", "--param", "member=m1").stderr


def test_a_failure_gives_a_summary_and_does_not_end_a_schedule(run_cli, monkeypatch):
    result = run_cli("refresh", "--format", "json")
    assert (result.code, json.loads(result.stdout)[0]["outcome"]) == (1, "failed")

    pauses = []
    monkeypatch.setattr(
        COMMAND, "sleep", lambda seconds: pauses.append(seconds) or len(pauses) < 2 or exit(9)
    )
    result = run_cli("refresh", "--every", "2h")
    assert (pauses, result.stderr.count("Error: Training needs")) == ([7200, 7200], 2)
    assert "30m, 24h or 7d" in run_cli("refresh", "--every", "daily").stderr
