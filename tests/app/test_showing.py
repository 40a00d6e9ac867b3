"""What happens to a list on its way out: opt-outs, re-ranking and the log."""

import json

import pandas as pd
import pytest

from app.workflows import (
    candidates,
    disclosing,
    explaining,
    insights,
    live_lists,
    matching,
    models,
    network,
    people,
    searching,
    shortlisting,
    showing,
    training,
)
from app.workflows.candidates import Search
from app.workflows.requests import Request
from app.workflows.showing import Via
from app.workspace import Workspace
from graphdb import list_log, revision
from graphdb.errors import NearhireError
from graphdb.schema import JOB, MEMBER
from ml.fairness.config import FairnessConfig
from tests.app.quickly import listed


@pytest.fixture
def home(loaded):
    training.train(loaded)
    return loaded


def having(home, **settings):
    return Workspace(home.home, home.settings.model_copy(update=settings))


def exported(home, side, top):
    live_lists.export(home, side, top, "ranker", file := home.home / "matches.csv")
    return pd.read_csv(file, dtype={"job_id": str, "member_id": str}, keep_default_na=False)


def logged(home):
    return home.graph.read("MATCH (n:ShownList) RETURN n.owner AS owner, n.entries AS entries ORDER BY owner")


@pytest.mark.parametrize("route", ["load", "cypher"])
def test_an_opt_out_counts_at_once_with_everything_warm(home, update, route):
    """m3 is in j1's list, is one of m2's connections, and is everyone's introduction to Northwind."""
    shortlisting.move(home, "j2", "m3", "saved")
    views = {
        "stored list": lambda: matching.for_job(home, "j1", Request()),
        "live list": lambda: matching.for_job(home, "j1", Request(location_filter=False)),
        "cards": lambda: candidates.find(home, Search("j1"), Via.explorer),
        "explanation": lambda: explaining.explain_match(home, "j1", "m2", Request()),
        "paths": lambda: candidates.best_paths(home, "j1", ["007", "m5"]),
        "export for jobs": lambda: exported(home, JOB, 10).to_dict("records"),
        "export for members": lambda: exported(home, MEMBER, 10).to_dict("records"),
        "search": lambda: searching.search(home, MEMBER, "data"),
        "similar": lambda: people.similar(home, "m1", top=20),
        "may know": lambda: people.may_know(home, "007"),
        "picture": lambda: network.around(home, "m2", ["Connections"]),
        "shortlist": lambda: shortlisting.shortlist(home, "j2"),
        "talent": lambda: insights.talent(home, "j1"),
        "best connected": lambda: insights.best_connected(home),
    }

    def naming_him():
        return [name for name, view in views.items() if "'m3'" in str(view())]

    assert naming_him() == list(views)
    full = listed(home, "j1", top=20, location_filter=False)
    if route == "load":
        update("members", "id,discoverable\nm3,false")
        update("members", "id,name,discoverable\nm3,Chidi O.,")  # a blank does not undo it
    else:
        home.graph.write("MATCH (m:Member {id: 'm3'}) SET m.discoverable = false")
    assert naming_him() == []
    assert len(listed(home, "j1", top=full.index("m3") + 1, location_filter=False)) == full.index("m3") + 1
    with pytest.raises(NearhireError, match="not discoverable"):
        matching.for_member(home, "m3", Request())


def test_the_log_says_which_model_showed_which_list_once_a_day(home, run_cli, monkeypatch, caplog):
    token, writes, write = revision.current(home.graph), [], list_log.write
    monkeypatch.setattr(list_log, "write", lambda *given: writes.append(write(*given)))
    for _ in range(3):
        cards = candidates.find(home, Search("j1", top=3), Via.explorer).cards
        jobs = matching.for_member(home, "m2", Request(), Via.match).rows
    matching.for_job(home, "j2", Request())
    assert len(writes) == 1 + 3 and revision.current(home.graph) == token

    def read():
        rows = json.loads(run_cli("query", "shown_lists", "--format", "json").stdout)
        assert {row["model_version"] for row in rows} == {models.published(home).version}
        return [
            (row["via"], row["model"], row["list_for"], row["owner_id"], row["entry_ids"]) for row in rows
        ]

    ids = [card.id for card in cards]
    assert read() == [
        ("match", "ranker", "member", "m2", [row["job_id"] for row in jobs]),
        ("explorer", "ranker", "job", "j1", ids),
    ]
    assert disclosing.record(home, ids[1])["shown_lists"][0].items() >= {"job_id": "j1", "rank": 2}.items()
    home.graph.write("MATCH (m:Member) WHERE m.id IN $ids SET m.discoverable = false", ids=["m2", *ids[1:]])
    assert read() == [("explorer", "ranker", "job", "j1", [ids[0].replace("m2", ""), "", ""])]

    home.graph.write("CREATE CONSTRAINT refusing FOR (n:ShownList) REQUIRE n.via IS UNIQUE")
    try:
        assert matching.for_job(home, "j2", Request(), Via.match).rows
    finally:
        home.graph.write("DROP CONSTRAINT refusing")
    assert len(logged(home)) == 2 and "missing from the log" in caplog.text


def test_the_log_keeps_nothing_past_its_time_and_nobody_who_is_gone(loaded):
    showing.log(loaded, Via.export, "pop", None, JOB, [("j1", ("m1", "gone")), ("j2", ("m4",)), ("j4", ())])
    showing.log(loaded, Via.export, "pop", None, MEMBER, [("gone", ("j1",))])
    assert logged(loaded) == [{"owner": "j1", "entries": ["m1", ""]}, {"owner": "j2", "entries": ["m4"]}]
    loaded.graph.write("MATCH (n:ShownList {owner: 'j1'}) SET n.shown_at = datetime() - duration('P31D')")
    showing.expire(loaded)
    assert len(logged(loaded)) == 2
    showing.expire(having(loaded, list_log_days=30))
    assert [row["owner"] for row in logged(loaded)] == ["j2"]
    showing.log(having(loaded, list_log_days=0), Via.match, "pop", None, JOB, [("j4", ("m9",))])
    assert logged(loaded) == []


def test_reranking_applies_wherever_people_are_listed_and_is_not_stored(home):
    plain = listed(home, "j1", top=20)
    better, worse = plain[: len(plain) // 2], plain[len(plain) // 2 :]
    rows = [*(f"{id},lanky" for id in better), *(f"{id},Short" for id in worse)]
    (home.home / "groups.csv").write_text("\n".join(["member_id,Height", *rows]))
    fair = having(home, fairness=FairnessConfig(demographics="groups.csv", attribute="Height"))

    expected = listed(fair, "j1", top=4)
    assert [id for id in expected if id in worse] == worse[:2] and expected[0] == plain[0]
    assert [card.id for card in candidates.find(fair, Search("j1", top=4), Via.explorer).cards] == expected
    export = exported(fair, JOB, 4).query("job_id == 'j1'")
    assert (export["member_id"].tolist(), export["rank"].tolist()) == (expected, [1, 2, 3, 4])
    assert listed(home, "j1", top=20) == plain
    assert disclosing.record(fair, worse[0])["demographics"] == {"height": "short"}
    stored = home.graph.read("MATCH (n) WHERE NOT n:Weights RETURN properties(n)")
    assert "lanky" not in str(stored) and "'reranked': True" in str(stored)

    (home.home / "groups.csv").unlink()
    with pytest.raises(NearhireError, match=r"no table at .*groups.csv.*\[fairness\]"):
        listed(fair, "j1")
    assert matching.for_member(fair, "m2", Request()).rows
