"""The workflows behind the recruiter's pages."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from app.workflows import candidates, filtering, jobs, loading, matching, searching, shortlisting
from app.workflows.candidates import Search
from app.workflows.filtering import Filters
from app.workflows.requests import PoolName
from app.workspace import Workspace
from etl.options import LoadOptions
from graphdb import revision
from graphdb.errors import NearhireError
from graphdb.jobs import Job
from graphdb.schema import COMPANY, JOB, MEMBER, SKILL


def listed(home: Workspace, job: str = "j1", **choices: object) -> list[str]:
    return [card.id for card in candidates.find(home, Search(job, **choices)).cards]


@pytest.fixture
def loaded(workspace: Workspace, small: Path) -> Workspace:
    loading.load(workspace, [small], LoadOptions(source="ats"))
    return workspace


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(skills=["spark", "Python"]), {"m1", "m3"}),
        (Filters(skills=["Spark", "Python"], anywhere=True), {"m1", "m3", "m5"}),
        (Filters(skills=["No such skill"]), set()),
        (Filters(near="Lisbon"), {"m5"}),
        (Filters(near="Potsdam", radius_km=5), {"007"}),
        (Filters(companies=["Contoso", "Northwind"]), {"m1", "m3"}),
        (Filters(columns={"industry": ["Healthcare"]}), {"7", "NA"}),
        (Filters(columns={"notice_period": ["one month"]}, anywhere=True), {"x1"}),
        (Filters(reachable=True, anywhere=True), {"m1", "m2"}),  # m9 knows only m6, who opted out
        (Filters(applied_before=True, anywhere=True), {"m1", "m5"}),
    ],
)
def test_filters(home: Workspace, filters: Filters, expected: set[str]) -> None:
    assert set(listed(home, filters=filters)) == expected


def test_a_filter_applies_before_the_cut(home: Workspace) -> None:
    nurses = Filters(columns={"industry": ["Healthcare"]})
    assert not {"7", "NA"} & set(listed(home, top=2))
    assert set(listed(home, top=2, filters=nurses)) == {"7", "NA"}


def test_an_unknown_place_is_refused(home: Workspace) -> None:
    with pytest.raises(NearhireError, match="Qqzzx"):
        listed(home, filters=Filters(near="Qqzzx"))


def test_a_card_names_no_one_who_opted_out(home: Workspace) -> None:
    [card] = candidates.describe(home, "j1", ["m2", "m6"])
    assert [person.id for person in card.introducers] == ["m3"]
    assert (card.met, card.contacts_skilled) == ([], 3)


def test_ruling_people_out_refills_the_list_and_keeps_the_revision(home: Workspace) -> None:
    token, before = revision.current(home.graph), listed(home)
    shortlisting.reject(home, "j1", "m1", "Too senior")
    filtering.change_off_limits(home, [], ["northwind"])
    assert filtering.off_limits_companies(home) == ["Northwind"]
    assert listed(home, top=3) == [id for id in before if id not in ("m1", "m3")][:3]

    shortlisting.remove(home, "j1", "m1")
    filtering.change_off_limits(home, ["Northwind"], [])
    assert listed(home) == before
    assert revision.current(home.graph) == token


def test_those_ruled_out_are_in_no_command_s_list(home: Workspace, run_cli, tmp_path: Path) -> None:
    def ids(column: str, *arguments: object) -> list[str]:
        printed = run_cli(*arguments, "--format", "json", home=home.home).stdout
        return [row[column] for row in json.loads(printed)]

    def lists() -> list[list[str]]:
        return [
            ids("member_id", "match", "--job", "j1", "--top", 3),
            ids("member_id", "match", "--job", "j1", "--top", 99),
            ids("member_id", "query", "best_candidates", "--param", "job=j1"),
            ids("job_id", "match", "--member", "m1"),
            ids("job_id", "query", "best_jobs", "--param", "member=m1"),
        ]

    assert all({"m1", "m3"} <= set(found) or "j1" in found for found in lists())
    shortlisting.reject(home, "j1", "m1", "Too senior")
    filtering.change_off_limits(home, [], ["Northwind"])
    after = lists()
    assert len(after[0]) == 3 and all(found and not {"m1", "m3", "j1"} & set(found) for found in after)
    run_cli("export", "matches", "--for", "jobs", "--out", tmp_path / "all.csv", home=home.home)
    exported = (tmp_path / "all.csv").read_text()
    assert ",m2," in exported and ",m3," not in exported and "j1,m1," not in exported


def test_applicants(home: Workspace) -> None:
    assert listed(home, "j4", pool=PoolName.applicants) == ["m5"]


def test_an_approach_is_remembered_on_other_jobs(home: Workspace) -> None:
    shortlisting.move(home, "j4", "m1", "contacted")
    shortlisting.reject(home, "j4", "m1", "Not interested")
    assert candidates.describe(home, "j1", ["m1"])[0].approached_for == ["Embedded Developer"]
    with pytest.raises(NearhireError, match="no longer available"):
        shortlisting.move(home, "j1", "m6", "saved")


@pytest.mark.parametrize("text", ["/b testing", "C++ AND", '"', "'", "\\", "*", "a~2 (", "$words", "%"])
def test_no_search_is_syntax(home: Workspace, text: str) -> None:
    found = [one.id for node in (JOB, MEMBER, SKILL) for one in searching.search(home, node, text)]
    assert set(found) == {"/b testing": {"x&1"}, "'": {"m9", "x1"}, "*": {"x&1", "x1"}}.get(text, set())


def test_search_finds_no_one_who_opted_out(home: Workspace) -> None:
    assert searching.search(home, MEMBER, "marsh") == []
    assert searching.named(home, MEMBER, "m6") is None


def test_own_columns_are_not_taken_for_another_table_s(loaded: Workspace, tmp_path: Path) -> None:
    (tmp_path / "members.csv").write_text("id,status,other_ids\nm1,closed,ats-1\n")
    (tmp_path / "jobs.csv").write_text("id,discoverable,titles\nj1,no,Several\n")
    (tmp_path / "companies.csv").write_text("name,status,locations\nContoso,closed,Berlin\n")
    loading.load(loaded, [tmp_path])
    for node, text, id in (MEMBER, "ribeiro", "m1"), (JOB, "northwind", "j1"), (COMPANY, "cont", "contoso"):
        assert [found.id for found in searching.search(loaded, node, text)] == [id]
        assert matching.require_listed(loaded, node, id) == id
    assert matching.require_listed(loaded, MEMBER, "ats-1") == "m1"


def test_each_language_is_found_by_its_name(loaded: Workspace) -> None:
    names = ("C", "C++", "C#", ".NET")
    jobs.save(loaded, Job("", "Developer", skills=names))
    assert tuple(searching.search(loaded, SKILL, name)[0].name for name in names) == names


def test_an_edit_can_take_things_away(loaded: Workspace) -> None:
    edited = replace(
        jobs.read(loaded, "j1"), title="Lead", company="", locations=(), skills=("Python", "dbt")
    )
    token = revision.current(loaded.graph)
    jobs.save(loaded, edited, dropped_skills=("SQL", "Spark"))
    assert jobs.read(loaded, "j1") == edited
    assert loaded.graph.read("MATCH (c)-[:POSTED]->(:Job {id: 'j1'}) RETURN c") == []
    assert revision.current(loaded.graph) != token


def test_closing_a_job_drops_its_list(loaded: Workspace) -> None:
    loaded.graph.write("MATCH (j:Job {id: 'j1'}), (m:Member {id: 'm1'}) CREATE (j)-[:TOP_CANDIDATE]->(m)")
    jobs.set_closed(loaded, jobs.read(loaded, "j1"), True)
    assert loaded.graph.read("MATCH ()-[entry:TOP_CANDIDATE]->() RETURN entry") == []
    assert searching.search(loaded, JOB, "northwind") == []


def test_the_recruiters_work_survives_a_sync(loaded: Workspace, small: Path, tmp_path: Path) -> None:
    saved = jobs.save(loaded, Job("", "Florist"))
    shortlisting.write_note(loaded, "j1", "m1", "Call on Monday")
    filtering.change_off_limits(loaded, [], ["Contoso"])
    (tmp_path / "shortlists.csv").write_text("job_id,member_id,stage\nj1,m2,phone screen\n")
    loading.load(loaded, [small, tmp_path], LoadOptions(source="ats", sync=True))
    assert [
        (entry.member_id, entry.stage, entry.note) for entry, _ in shortlisting.shortlist(loaded, "j1")
    ] == [
        ("m1", "saved", "Call on Monday"),
        ("m2", "phone screen", None),
    ]
    assert jobs.read(loaded, saved).title == "Florist"
    assert filtering.off_limits_companies(loaded) == ["Contoso"]
