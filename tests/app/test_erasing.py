import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from app.workflows import candidates, disclosing, erasing, loading, matching, models, refreshing, training
from app.workflows.candidates import Search
from app.workflows.requests import Request
from app.workflows.showing import Via
from etl.options import LoadOptions
from graphdb import personal, shortlists
from graphdb.errors import NearhireError
from tests.app.quickly import listed

ID, OTHER_ID, NAME = "zq-4711", "crm-zq9", "Zora Quill"
EMAIL, URL = "zq@quill.example", "https://example.com/in/zquill"
SECRETS = (ID, OTHER_ID, "zora ", "quill")
HERS = {
    "members": f"id,name,titles,summary,locations,email,profile_url,other_ids\n"
    f"{ID},{NAME},Data Engineer,Tames Spark with a quill.,Berlin,{EMAIL},{URL},{OTHER_ID}",
    "connections": f"member_id,other_id\n{ID},m2\nm3,{OTHER_ID}",
    "applications": f"member_id,job_id\n{ID},j2\n{ID},j3",
    "member_skills": f"member_id,skill\n{ID},Spark\n{ID},Quill sharpening",
    "employment": f"member_id,company\n{ID},Zora Quill Consulting\n{ID},Northwind",
    "education": f"member_id,school\n{ID},Quill Academy",
    "shortlists": f"job_id,member_id,stage,note\nj4,{ID},saved,Call Zora on Monday",
}


@pytest.fixture
def load(loaded, tmp_path_factory):
    def run(tables, **options):
        folder = tmp_path_factory.mktemp("tables")
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text)
        return loading.load(loaded, [folder], LoadOptions(**options), lambda _: True)

    return run


@pytest.fixture
def home(loaded, load):
    load(HERS)
    return loaded


def everything(workspace):
    """Every node and relationship, with all its properties."""
    rows = workspace.graph.read(
        """MATCH (x) RETURN x.uid AS what, properties(x) AS has
        UNION ALL MATCH (a)-[x]->(b) RETURN a.uid + type(x) + b.uid AS what, properties(x) AS has"""
    )
    bookkeeping = ("Revision", "Tombstone")
    return sorted(
        f"{row['what']} {sorted(row['has'].items())}"
        for row in rows
        if not row["what"].startswith(bookkeeping)
    )


def traces(workspace, *folders):
    """In every property of the graph, and in every file of the home and of these folders."""
    files = [path for folder in (workspace.home, *folders) for path in folder.rglob("*") if path.is_file()]
    stones = workspace.graph.read("MATCH (n:Tombstone|Revision) RETURN properties(n)")
    texts = [*everything(workspace), str(stones), *(path.read_bytes().decode("latin-1") for path in files)]
    return [text[:200] for text in map(str.lower, texts) if any(secret in text for secret in SECRETS)]


def vectors(workspace):
    with closing(sqlite3.connect(workspace.cache / "text.sqlite")) as store:
        return {value for (value,) in store.execute("SELECT value FROM encoded")}


def test_a_shortlisted_member_leaves_no_trace_in_the_graph_or_the_homes_files(loaded, load, server, run_cli):
    """The server's logs are searched too. Only its data/databases and data/transactions are not."""
    home, logs = loaded, server.folder / "logs"
    training.train(home)
    before = vectors(home)
    load(HERS)
    assert ID in listed(home, "j1")
    members = f"id,summary,discoverable\n{ID},A new summary,\nx,,ask {NAME}"
    assert load({"members": members}, skip_bad_rows=True).rejects
    refreshing.refresh(home)
    shortlists.update(home.graph, "j1", "m1", {"note": f"Sent by ZORA QUILL ({ID}, {EMAIL})"})
    assert ID in [card.id for card in candidates.find(home, Search("j1"), Via.explorer).cards]
    matching.for_member(home, ID, Request(), Via.match)
    (home.home / "neo4j").mkdir()
    (home.home / "neo4j" / "console.log").write_text(f"Node(7) already exists with uid = 'Member:{ID}'")
    hers = vectors(home) - before
    assert len(hers) >= 4 and len(traces(home, logs)) > 10

    assert run_cli("erase", "--member", OTHER_ID).code == 0

    assert traces(home, logs) == []
    cached = b"".join(path.read_bytes() for path in home.cache.rglob("*") if path.is_file())
    assert not any(vector[:64] in cached for vector in hers if len(vector) == 256)
    assert not (hers & vectors(home)) and len(vectors(home)) > 0.8 * len(before)
    assert shortlists.entries(home.graph, "j1")[0].note == "Sent by [erased] ([erased], [erased])"
    assert models.published(home).stale and "m2" in listed(home, "j1")


def test_a_later_load_leaves_her_rows_out_and_counts_them(home, load):
    erasing.erase(home, ID)
    before = everything(home)
    faulty = {"employment": f"member_id,company,start\n{ID},Northwind,not a date,stray"}
    for options in ({}, {"sync": True, "source": "ats"}):
        report = load(HERS | faulty, **options)
        assert (report.faults, report.counts, everything(home)) == ([], [], before)
        assert "members 1, connections 2, applications 2, member_skills 2, employment 1," in report.notes[-1]


def test_she_is_known_by_her_addresses_under_any_new_id(home, load, tmp_path):
    erasing.erase(home, ID)
    members = f"id,email,profile_url,other_ids\na,{EMAIL.upper()},,a2\nb,,,{OTHER_ID}\nnew,,,"
    archive = f"First Name,Last Name,URL,Connected On\nZ,Q,{URL}/,1 Mar 2026\nLea,Brandt,,1 Mar 2025"
    load({"members": members, "connections": "member_id,other_id\na2,m1\nb,m1\nnew,m1"})
    load({"Connections": archive})
    rows = home.graph.read("MATCH (m:Member) WHERE m.id IN ['a', 'b', 'new'] OR m.name = 'Z Q' RETURN m.id")
    assert rows == [{"m.id": "new"}]
    assert home.graph.read("MATCH (m:Member {name: 'Lea Brandt'}) RETURN true")

    resume = {"basics": {"name": NAME, "email": EMAIL, "label": "Engineer"}, "skills": [{"name": "Quills"}]}
    (tmp_path / "resume.json").write_text(json.dumps(resume))
    report = loading.load(home, [tmp_path / "resume.json"])
    assert report.counts == [] and "members 1" in report.notes[-1]


def test_others_keep_a_shared_address_a_name_and_an_id_that_is_a_number(loaded, load):
    agency = "jobs@agency.example"
    load({"members": f"id,name,email,summary\na,Emre Yıldız,{agency},I am Emre Yıldız\n7,,{agency},"})
    shortlists.update(loaded.graph, "j1", "m1", {"note": "7 years of Spark"})
    erasure = erasing.erase(loaded, "7")
    assert erasure.redacted == 0 and erasure.notes[-1].endswith("were kept: a.")
    assert loaded.graph.read("MATCH (m:Member {id: '007'}) RETURN m.name") == [{"m.name": "Dana Weiß"}]
    load({"members": "id,email\nb,new@agency.example\n7,"})
    loaded.graph.write("MATCH (m:Member {id: 'a'}) DETACH DELETE m")
    assert load({"members": f"id,email\nc,{agency}"}).counts[0].added == 1


@pytest.mark.parametrize(
    ("step", "finish"),
    [
        ("graphdb.personal.delete", erasing.catch_up),
        ("app.workflows.loading.derive_metapaths", lambda home: erasing.erase(home, ID)),
    ],
)
def test_an_erasure_cut_short_still_ends_as_if_she_had_never_been_loaded(
    loaded, load, monkeypatch, step, finish
):
    before = everything(loaded)
    load(HERS)
    assert any("CO_APPLIED" in row for row in set(everything(loaded)) - set(before))
    (loaded.home / "rejects.csv").write_text(NAME)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(step, lambda *_: 1 / 0)
        erasing.erase(loaded, ID)
    assert traces(loaded)
    finish(loaded)
    assert (everything(loaded), traces(loaded)) == (before, [])
    assert len(loaded.graph.read("MATCH (n:Tombstone) RETURN n")) == 1


def test_an_older_graph_is_erased_again_unless_the_tombstone_was_lifted(home, load, run_cli):
    def restore():
        home.graph.write("MATCH (n:Tombstone) DELETE n")
        load(HERS)

    erasing.erase(home, ID)
    restore()
    erasing.catch_up(home)  # as every refresh does
    assert traces(home) == []

    assert run_cli("erase", "--lift", EMAIL).code == 0
    assert load(HERS).counts[0].added == 1
    restore()
    assert erasing.again(home).members == 0
    assert personal.properties(home.graph, ID)["name"] == NAME


def test_a_mistyped_id_is_an_error(loaded, run_cli):
    for arguments in (
        ["erase", "--member"],
        ["erase", "--lift"],
        ["export", "member", "--out=x", "--member"],
    ):
        result = run_cli(*arguments, "m7")
        assert result.code == 1 and "'m7'" in result.stderr
    with pytest.raises(NearhireError, match="no member"):
        erasing.erase(loaded, "")
    assert not loaded.graph.read("MATCH (n:Tombstone) RETURN n") and not Path("x").exists()


def test_the_export_holds_all_on_her_and_nothing_on_others(home, run_cli, tmp_path):
    shortlists.update(home.graph, "j1", "m1", {"note": f"Ana is better than {NAME}"})
    home.graph.write("MATCH (m:Member {id: $id}) SET m.discoverable = false, m.embedding = [0.5]", id=ID)
    out = tmp_path / "her.json"
    assert run_cli("export", "member", "--member", OTHER_ID, "--out", out).code == 0
    held = json.loads(out.read_text())
    assert held["member"].items() >= {"id": ID, "name": NAME, "email": EMAIL, "embedding": [0.5]}.items()
    [(count,)] = [row.values() for row in home.graph.read("MATCH ({id: $id})--() RETURN count(*)", id=ID)]
    assert sum(map(len, held["links"].values())) == count
    assert held["links"]["SHORTLISTED"][0]["note"] == "Call Zora on Monday"
    assert held["mentioned_in"] == ["SHORTLISTED.note"]
    assert not re.search(r"\bm\d\b|Ana|Lindqvist|Okafor", out.read_text())
    assert out.stat().st_mode & 0o077 == 0
    assert disclosing.record(home, "m8")["links"] == {}
