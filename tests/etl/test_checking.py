"""What is refused, what is left out, and what the user is told."""

import pytest

from etl.report import BadRows

BASE = {"members": "id|m1|m2", "jobs": "id|j1"}


@pytest.mark.parametrize(
    ("table", "text", "row", "column", "value", "remedy"),
    [
        ("members", 'ID,name|m1,"Two\nlines"| ,Bo', 3, "ID", "", "Fill it in"),
        ("members", "id,discoverable|m1,maybe", 2, "discoverable", "maybe", "true nor false"),
        ("members", "id,name|m1,Doe, Jo", 2, "3", "Jo", "in quotes"),
        ("members", f"id|{'x' * 501}", 2, "id", "x" * 501, "Shorten"),
        ("members", "id|1.23457E+15", 2, "id", "1.23457E+15", "export ids as text"),
        ("jobs", "id,status||j1,paused", 3, "status", "paused", "open or closed"),
        ("applications", "Member ID,job_id|m1,j1|m3,j1", 3, "Member ID", "m3", "add the member"),
        ("applications", "member_id,job_id,label|m1,j1,2", 2, "label", "2", "0 for declined"),
        ("shortlists", "job_id,member_id|m1,m1", 2, "job_id", "m1", "add the job"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_located(checked, files, table, text, row, column, value, remedy):
    with pytest.raises(BadRows) as refused:
        checked(files(**BASE | {table: text}))
    [fault] = refused.value.faults
    assert fault[1:4] == (row, column, value)
    assert f"{table}.csv, row {row}, column '{column}'" in str(refused.value)
    assert remedy in str(refused.value)


def test_ids_that_a_spreadsheet_made_numbers(checked, files):
    folder = files(members="id|7.0|8.0", jobs="id|1.0|1.1", applications="member_id,job_id|7,1.0|8,1.0")
    assert checked(folder)[0]["applications"] == [{":from": id, ":to": "1.0"} for id in "78"]


def test_rows_that_disagree_about_an_id_are_all_refused(checked, files):
    tables, report = checked(files(members="id,discoverable|a,yes|b,|a,no|b,"), skip_bad_rows=True)
    assert [fault.row for fault in report.faults] == [2, 4]
    assert {member["id"] for member in tables["members"]} == {"b"}


def test_a_flood_of_one_fault_does_not_hide_another(checked, files):
    with pytest.raises(BadRows, match=r"(?s)'label'.*and 41 more"):
        checked(files(**BASE, applications="member_id,job_id,label|" + "m9,j1,1|" * 50 + "m1,j1,2"))


@pytest.mark.parametrize(
    ("written", "order", "read"),
    [
        (["2026-03-04", "2026-03", "2026", "2026/3/4"], None, ["03-04", "03-01", "01-01", "03-04"]),
        (["4 Mar 2026", "March 2026", "04-Mar-26", "03/2026"], None, ["03-04", "03-01", "03-04", "03-01"]),
        (["03/04/2026", "25/04/2026"], None, ["04-03", "04-25"]),
        (["03/04/2026", "4/25/26"], None, ["03-04", "04-25"]),
        (["03.04.2026"], None, ["04-03"]),
        (["03/04/2026", "05/05/2026"], None, [None, "05-05"]),
        (["03/04/2026", "25/04/2026", "04/25/2026"], None, [None] * 3),
        (["03/04/2026", "04/25/2026"], "dmy", ["04-03", None]),
        (["2026-02-30", "2026-13-01", "March", "46085", "soon", "12"], None, [None] * 6),
    ],
)
def test_dates(checked, files, written, order, read):
    jobs = "id,posted_at|" + "|".join(f"{i},{text}" for i, text in enumerate(written))
    tables, _ = checked(files(jobs=jobs), date_order=order, skip_bad_rows=True)
    assert tables["jobs"] == [
        {"id": str(i), "posted_at": f"2026-{day}T00:00:00Z"} for i, day in enumerate(read) if day
    ]


def test_times_become_utc_and_an_open_end_is_blank(checked, files):
    tables, _ = checked(
        files(
            members="id|m1",
            jobs="id,posted_at|j1,2026-03-04T00:30:15.5+02:00",
            employment="member_id,company,start,end|m1,Acme,2021,Present",
        )
    )
    assert tables["jobs"][0]["posted_at"] == "2026-03-03T22:30:15Z"
    assert tables["employment"] == [{":from": "m1", ":to": "Acme", "start": "2021-01-01"}]


def test_protected_columns_are_left_out_and_reported(checked, files):
    protected = [
        "Gender",
        "Geburtsdatum",
        "Date of Birth",
        "dateOfBirth",
        "DOB",
        "age",
        "Race/Ethnicity",
        "Veteran Status",
    ]
    members = f"id,language,manager,{','.join(protected)}|m1,de,Bo{',x' * len(protected)}"
    tables, report = checked(files(members=members))
    assert tables["members"] == [{"id": "m1", "language": "de", "manager": "Bo"}]
    assert all(any(f"left out '{name}'" in note for note in report.notes) for name in protected)


def test_extra_columns_cannot_overwrite_our_properties(checked, files):
    tables, _ = checked(files(members="id,UID,embedding,Embedding Version|m1,a,b,c"))
    names = ["uid", "embedding", "embedding_version"]
    assert list(tables["members"][0]) == ["id", *(f"original_{name}" for name in names)]


def test_other_files_and_self_connections_are_only_noted(checked, files):
    tables, report = checked(files(**BASE, connections="member_id,other_id|m1,m1|m2,m1", budget="x|1"))
    assert tables["connections"] == [{":from": "m1", ":to": "m2"}]
    assert "budget.csv: ignored" in report.notes[0]
    assert "themselves (1)" in report.notes[1]
