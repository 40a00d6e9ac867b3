"""Files into real Neo4j, by both routes."""

import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.workflows import loading
from app.workspace import Workspace
from graphdb import revision
from graphdb.bulk import writing
from graphdb.errors import NearhireError
from graphdb.server import offline

SMALL = {
    "Member": 11, "Job": 4, "Skill": 11, "Company": 3, "School": 1,
    "CONNECTED_TO": 10, "APPLIED_TO": 3, "DECLINED": 1, "MASTERS": 19, "REQUIRES": 6 + 2,
    "WORKED_AT": 4, "STUDIED_AT": 2, "POSTED": 4, "CO_APPLY": 1, "CO_APPLIED": 1,
}  # fmt: skip
"""Two of the REQUIRES come from the text of j4, which states no skill."""

AWKWARD = [
    "C:\\dir\\",
    'say "hi"\\',
    '\\"',
    "two\nlines",
    "a;b,c",
    "'",
    "null",
    "劳 👩‍💻 \u202eא",
    "\\u0041",
    "x\u2028y",
]


def test_the_small_case(run_cli, small, graph, rows):
    first = run_cli("load", small, "--format", "json")
    assert {count["type"]: count["added"] for count in json.loads(first.stdout)} == SMALL
    nodes = rows("MATCH (n:Nearhire) WHERE NOT n:Revision RETURN split(n.uid, ':')[0], count(*)")
    assert dict(nodes + rows("MATCH ()-[r]->() RETURN type(r), count(*)")) == SMALL

    assert rows("MATCH (m:Member {id: 'm8'}) RETURN properties(m)") == [
        (
            {
                "id": "m8",
                "uid": "Member:m8",
                "name": "Jun Park",
                "discoverable": True,
                "loaded_from": "default",
            },
        )
    ]
    assert rows("MATCH (m:Member {id: 'm1'}) RETURN m.titles") == [(["Data Engineer", "ETL Developer"],)]
    assert rows("MATCH (j:Job {id: 'j1'}) RETURN j.posted_at") == [(datetime(2026, 11, 2, tzinfo=UTC),)]
    assert rows("MATCH ({id: 'm3'})-[r:WORKED_AT]->() RETURN r.start, r.current") == [
        (date(2022, 1, 1), True)
    ]
    assert rows("MATCH (a)-[:CONNECTED_TO]->(b) WHERE a.id >= b.id RETURN a.id") == []
    assert rows("MATCH (a)-[r:CO_APPLY]->(b) RETURN a.id, b.id, r.weight") == [("m1", "m5", 1)]

    token = revision.current(graph)
    assert "Nothing to change" in run_cli("load", small).stderr
    assert revision.current(graph) == token != ""


def test_the_importer_and_bolt_give_the_same_graph(
    workspace, local_workspace, small, tmp_path, contents, monkeypatch
):
    imports, import_into = [], offline.import_into
    monkeypatch.setattr(offline, "import_into", lambda *given: imports.append(import_into(*given)))
    shutil.copytree(small, tmp_path, dirs_exist_ok=True)
    extras = [":LABEL", "a:int", "x`y} \\u0060", "C++ (years)", "C# years", "名前", "2nd", "uid", "end"]
    tables = {
        "more members": [["id", "summary", "titles", *extras]]
        + [[text, text, json.dumps([text, "b"]), *[text] * len(extras)] for text in AWKWARD],
        "more connections": [["member_id", "other_id", "connected_at", ":TYPE"]]
        + [[text, "m1", "2026-03-04 10:00+01:00", text] for text in AWKWARD],
        "more member_skills": [["member_id", "skill"]] + [["m2", text] for text in AWKWARD],
        "shortlists": [
            ["job_id", "member_id", "stage", "updated_at"],
            ["j1", "m2", "new", "2026-03-04 1:02:03"],
        ],
    }
    for name, lines in tables.items():
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(lines)

    with ThreadPoolExecutor() as pool:  # of two first loads, one imports and the other finds nothing to do
        reports = pool.map(lambda _: loading.load(Workspace(local_workspace.home), [tmp_path]), range(2))
    assert sorted(bool(report.counts) for report in reports) == [False, True]
    assert len(imports) == 1
    loading.load(workspace, [tmp_path])

    imported = local_workspace.graph
    assert contents(imported) == contents(workspace.graph)
    found = imported.read(
        "MATCH (m:Member) WHERE m.id IN $ids RETURN m.summary, m.titles, m.`名前`", ids=AWKWARD
    )
    assert sorted(tuple(row.values()) for row in found) == sorted((t, [t, "b"], t) for t in AWKWARD)
    assert revision.current(imported)


text = st.text(st.characters(codec="utf-8"), max_size=8)


@settings(derandomize=True, max_examples=10, deadline=None, suppress_health_check=list(HealthCheck))
@given(people=st.lists(st.tuples(text, st.lists(text, max_size=2)), min_size=1, max_size=8))
def test_any_text_loads_once(load, tmp_path, people):
    tables = {
        "members": [
            {"id": f"{i}:{name}", "name": name, "titles": more} for i, (name, more) in enumerate(people)
        ],
        "member_skills": [{"member_id": f"0:{people[0][0]}", "skill": f"s{name}"} for name, _ in people],
    }
    for name, records in tables.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    load(tmp_path)
    assert load(tmp_path).counts == []


def test_a_bad_row_writes_nothing_unless_skipped(run_cli, files, workspace, rows):
    folder = files(members="id|m1", jobs="id|j1", applications="member_id,job_id|m1,j1|m7,j1")
    refused = run_cli("load", folder)
    assert refused.code == 1
    assert "applications.csv, row 3, column 'member_id', value 'm7'" in refused.stderr
    assert "APPLIED_TO" in run_cli("load", folder, "--skip-bad-rows", "--dry-run").stdout
    assert rows("MATCH (n) RETURN n") == []

    assert run_cli("load", folder, "--skip-bad-rows").code == 0
    assert rows("MATCH (m)-[:APPLIED_TO]->() RETURN m.id") == [("m1",)]
    assert "applications.csv,3,member_id,m7," in (workspace.home / "rejects.csv").read_text()


def test_a_dry_run_makes_no_database(run_cli, local_workspace, small):
    assert "CONNECTED_TO" in run_cli("load", small, "--dry-run", home=local_workspace.home).stdout
    assert local_workspace.server.is_new


@pytest.mark.parametrize("homes", [1, 2])
def test_of_two_loads_at_once_one_waits(workspace, small, tmp_path, rows, monkeypatch, homes):
    monkeypatch.setattr(writing, "BATCH", 10)
    both = [Workspace(home, workspace.settings) for home in (workspace.home, tmp_path)[:homes] * (2 // homes)]
    with ThreadPoolExecutor() as pool:
        reports = pool.map(lambda home: loading.load(home, [small]), both)
    assert sorted(len(report.counts) for report in reports) == [0, len(SMALL)]
    assert rows("MATCH ()-[r:CONNECTED_TO]->() RETURN count(r)") == [(10,)]


def test_a_newer_graph_is_refused(load, small, graph):
    graph.write(revision.BUMP)
    graph.write("MATCH (n:Revision) SET n.format = n.format + 1")
    with pytest.raises(NearhireError, match="Upgrade nearhire"):
        load(small)


def test_the_users_own_nodes_are_left_alone(load, graph, contents):
    graph.write("CREATE (:Member {id: 'm1', uid: 'Member:m1'})-[:MASTERS]->(:Skill {id: 'go', name: 'Go'})")
    theirs = contents(graph)
    with pytest.raises(NearhireError, match="no member with this id"):
        load(member_skills="member_id,skill|m1,Go")
    load(members="id|m1", member_skills="member_id,skill|m1,Go")
    load(members="id", sync=True)
    assert contents(graph) == theirs
