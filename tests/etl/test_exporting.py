"""`export tables` writes what loads back to the same graph."""

import json

import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.workflows import loading

EMPTY = "MATCH (n) DETACH DELETE n"


def test_every_kind_of_record(load, run_cli, cases, graph, contents, tmp_path):
    load(cases / "small", source="ats")
    load(cases / "linkedin-export")
    load(
        members='id,email,titles,Desk Phone|x,omar@example.com,"[""R;D""]",=1',
        skills="id,name,aliases|S1,Python,py|S2,Twin,|S3,Twin,",
        member_skills="member_id,skill|m2,S3",
        jobs='id,company,description|j9,"Northwind, Inc.",Terraform',
        shortlists="job_id,member_id,stage|j1,m2,saved",
    )
    whole = contents(graph)
    assert run_cli("export", "tables", "--out", tmp_path).code == 0
    assert "Terraform" not in (tmp_path / "job_skills.csv").read_text()
    assert load(tmp_path).counts == []
    graph.write(EMPTY)
    load(tmp_path)
    assert contents(graph) == whole


def test_no_cell_runs_in_a_spreadsheet_and_each_loads_back(load, run_cli, graph, contents, tmp_path):
    load(members="id,summary,x|a,=1+1,-5|b,'=1+1,'quoted|c,@home,-", employment="member_id,company|a,+cmd()")
    whole = contents(graph)
    run_cli("export", "tables", "--out", tmp_path)
    members = pd.read_csv(tmp_path / "members.csv", dtype=str)
    assert members["summary"].tolist() == ["'=1+1", "''=1+1", "'@home"]
    assert members["x"].tolist() == ["-5", "'quoted", "-"]
    assert ",'+cmd()" in (tmp_path / "employment.csv").read_text()
    assert (tmp_path / "members.csv").stat().st_mode & 0o077 == 0
    graph.write(EMPTY)
    load(tmp_path)
    assert contents(graph) == whole


def test_only_an_earlier_export_is_replaced(run_cli, files, tmp_path):
    assert [run_cli("export", "tables", "--out", tmp_path).code for _ in range(2)] == [0, 0]
    assert "Name another folder" in run_cli("export", "tables", "--out", files(members="id|m1")).stderr


text = st.text(st.characters(codec="utf-8"), max_size=8)


@settings(derandomize=True, max_examples=4, deadline=None, suppress_health_check=list(HealthCheck))
@given(people=st.lists(st.tuples(text, st.lists(text, max_size=2)), min_size=20, max_size=30))
def test_any_text_survives_the_round_trip(load, workspace, graph, contents, tmp_path_factory, people):
    folder, out = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    ids = [f"{i}:{name}" for i, (name, _) in enumerate(people)]
    rows = list(zip(ids, people, strict=True))
    tables = {
        "members": [{"id": id, "summary": name, "titles": more, "extra": name} for id, (name, more) in rows],
        "member_skills": [{"member_id": id, "skill": f"s{name}"} for id, (name, _) in rows[::2]],
        "employment": [{"member_id": id, "company": f"{name}c", "title": name} for id, (name, _) in rows],
        "connections": [{"member_id": id, "other_id": ids[0]} for id in ids[1:]],
    }
    for name, records in tables.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    graph.write(EMPTY)
    load(folder)
    whole = contents(graph)
    loading.export_tables(workspace, out)
    graph.write(EMPTY)
    load(out)
    assert contents(graph) == whole
