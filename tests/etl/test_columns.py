"""Other systems' exports: column names that are recognised, wide tables and mapping files."""

import pytest

from etl.report import BadRows
from graphdb.errors import NearhireError

WIDE = (
    "Candidate ID,First Name,Last Name,E-mail,Gender,Skills,Req ID,Job Title,Date Applied,Stage"
    '|c1,Ann,Lee,,f,"SQL, Office (Word, Excel)",r1,Cook,2026-01-05,Offer'
    "|c1,Ann,Lee,ann@example.com,f,,r2,Baker,2026-02-05,New"
    "|c2,Bo,,,m,,r1,Cook,,New"
    "|c3,Cy,Oh,,,,,,,"
)
GERMAN = "Nr,Wer,Kann,Stelle,Bezeichnung,Ergebnis,ID|1,Ann,SQL/Java,7,Koch,Zurückgezogen,a|2,Bo,,7,Koch,Neu,b"
MAPPING = """
[members]
id = "Nr"
name = "Wer"
[member_skills]
skill = { column = "Kann", split = "/" }
[jobs]
id = "Stelle"
title = "Bezeichnung"
status = { constant = "closed" }
[applications]
label = { column = "Ergebnis", values = { "zurückgezogen" = 0, "*" = 1 } }
"""


@pytest.fixture
def mapping(tmp_path):
    def write(text):
        (tmp_path / "mapping.toml").write_text(text, "utf-8")
        return tmp_path / "mapping.toml"

    return write


def test_common_names_are_recognised(checked, files):
    tables, _ = checked(
        files(
            candidates="Candidate ID,Full Name,Job Title,City,Current Employer|c1,Ann,Cook,Oslo,Acme",
            requisitions="Requisition ID,Job Title,Status,Required Skills|r1,Chef,Filled,Baking",
            applications="Candidate ID,Requisition ID,Applied On|c1,r1,2026-01-05",
        )
    )
    assert tables == {
        "members": [{"id": "c1", "name": "Ann", "titles": "Cook", "locations": "Oslo"}],
        "jobs": [{"id": "r1", "title": "Chef", "status": "closed"}],
        "applications": [{":from": "c1", ":to": "r1", "applied_at": "2026-01-05T00:00:00Z"}],
        "job_skills": [{":from": "r1", ":to": "Baking"}],
        "employment": [{":from": "c1", ":to": "Acme", "current": "true"}],
    }


def test_a_columns_own_name_beats_a_synonym(checked, files):
    tables, _ = checked(files(members="Candidate ID,id,Full Name,name|c1,m1,Ann Lee,Ann"))
    assert tables["members"] == [{"id": "m1", "name": "Ann", "candidate_id": "c1", "full_name": "Ann Lee"}]


def test_a_wide_table_needs_no_mapping(checked, files):
    tables, _ = checked(files(report=WIDE))
    assert tables["members"] == [
        {"id": "c1", "name": "Ann Lee", "email": "ann@example.com"},
        {"id": "c2", "name": "Bo"},
        {"id": "c3", "name": "Cy Oh"},
    ]
    assert tables["jobs"] == [{"id": "r1", "title": "Cook"}, {"id": "r2", "title": "Baker"}]
    assert [skill[":to"] for skill in tables["member_skills"]] == ["SQL", "Office (Word, Excel)"]
    assert tables["applications"][1:] == [
        {":from": "c1", ":to": "r2", "applied_at": "2026-02-05T00:00:00Z", "stage": "New"},
        {":from": "c2", ":to": "r1", "stage": "New"},
    ]


def test_a_fault_names_the_files_own_row_and_header(checked, files):
    with pytest.raises(BadRows, match=r"report.csv, row 3, column 'Date Applied', value 'soon'"):
        checked(files(report=WIDE.replace("2026-02-05", "soon")))


def test_a_bare_list_of_pairs_is_not_taken_for_applications(checked, files):
    tables, _ = checked(files(members="id|m1", jobs="id|j1", matches="job_id,member_id,rank|j1,m1,1"))
    assert list(tables) == ["members", "jobs"]


def test_a_mapping(checked, files, mapping):
    tables, _ = checked(files(export=GERMAN), mapping=mapping(MAPPING))
    assert tables == {
        "members": [{"id": "1", "name": "Ann"}, {"id": "2", "name": "Bo"}],
        "jobs": [{"id": "7", "title": "Koch", "status": "closed"}],
        "applications": [
            {":from": "1", ":to": "7", "label": "false", "id": "a"},
            {":from": "2", ":to": "7", "label": "true", "id": "b"},
        ],
        "member_skills": [{":from": "1", ":to": "SQL"}, {":from": "1", ":to": "Java"}],
    }


def test_sections_can_name_their_files(checked, files, mapping):
    text = '[members]\nfile = "a*"\nid = "Ref"\n[jobs]\nfile = "b.csv"\nid = "Ref"'
    tables, _ = checked(
        files(a="Ref,ID,Email|1,x,a@example.com", b="Ref,Title|2,Cook"), mapping=mapping(text)
    )
    assert tables == {
        "members": [{"id": "1", "original_id": "x", "email": "a@example.com"}],
        "jobs": [{"id": "2", "title": "Cook"}],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAPPING.replace("Ergebnis", "Ergebniss"), r"\[applications\].*fits no file.*'Ergebniss'"),
        ('[members]\nid = "Number"', "fits no file"),
        ('[people]\nid = "Nr"', "'people' is not a section"),
        ('[members]\nid = { colum = "Nr" }', "members.id.colum"),
        ("[members", "Cannot read the mapping"),
        ('[members]\nid = "Nr"\n[jobs]\nid = "Nr"', "Give each section its file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_mapping_is_refused(checked, files, mapping, text, message):
    with pytest.raises(NearhireError, match=message):
        checked(files(export=GERMAN), mapping=mapping(text))


def test_a_dry_run_shows_how_each_column_was_read(run_cli, local_workspace, files):
    shown = run_cli("load", files(report=WIDE), "--dry-run", home=local_workspace.home).stderr
    lines = {" ".join(line.split()) for line in shown.splitlines()}
    assert lines >= {
        "First Name + Last Name -> members: name",
        "Req ID -> applications: job_id",
        "Stage -> applications: stage (extra)",
        "Gender -> applications: left out",
    }
