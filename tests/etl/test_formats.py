"""Files as people save them give the same rows, or a message that names the cause."""

import csv
import json
from datetime import date
from unittest.mock import patch

import pandas as pd
import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from etl import formats
from graphdb.errors import NearhireError

CLEAN = 'id,name,titles\n007,Zoë Weiß,"Nurse;Lead, ICU"\nNA,"Two\nlines",\n'
MEMBERS = [
    {"id": "007", "name": "Zoë Weiß", "titles": "Nurse\x1fLead, ICU"},
    {"id": "NA", "name": "Two\nlines"},
]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("ë ", "e\u0308\xa0").encode(),
        CLEAN.replace("id,name,titles", " ID , Name,TITLES,,").encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        f"Our people, March\n\n{CLEAN}\n,,\n".encode(),
        'id;name;titles\n007;Zoë Weiß;"Nurse; Lead, ICU;"\nNA;"Two\nlines"\n'.encode(),
        'id\tname\ttitles\n007\tZoë Weiß\tNurse;Lead, ICU\nNA\t"Two\nlines"\t\n'.encode(),
    ],
)
def test_ways_of_saving_a_csv(checked, tmp_path, data):
    (tmp_path / "Members 2026.CSV").write_bytes(data)
    assert checked(tmp_path)[0] == {"members": MEMBERS}


def test_another_encoding_is_named(checked, tmp_path):
    (tmp_path / "members.csv").write_bytes("id,name\n1,Мария\n".encode("cp1251"))
    assert "--encoding" in checked(tmp_path)[1].notes[0]
    assert checked(tmp_path, encoding="cp1251")[0]["members"] == [{"id": "1", "name": "Мария"}]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "xlsx"])
def test_every_format_gives_the_small_case(checked, small, tmp_path, suffix):
    tables = {file.stem: pd.read_csv(file, dtype=str, keep_default_na=False) for file in small.iterdir()}
    if suffix == "xlsx":
        with pd.ExcelWriter(tmp_path / "talent.xlsx") as book:
            for name, table in tables.items():
                table.to_excel(book, sheet_name=name.replace("_", " ").title(), index=False)
    for name, table in tables.items():
        if suffix == "parquet":
            table.to_parquet(tmp_path / f"{name}.parquet")
        elif suffix == "jsonl":
            table.to_json(tmp_path / f"{name}.jsonl", orient="records", lines=True)
    assert checked(tmp_path)[0] == checked(small)[0]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_typed_values(checked, tmp_path, suffix):
    members = [{"id": 12345678901.0, "titles": ["R;D", "CTO"], "discoverable": False}, {"id": 7.0}]
    if suffix == "parquet":
        pd.DataFrame(members).to_parquet(tmp_path / "members.parquet")
    else:
        (tmp_path / "members.jsonl").write_text("\n".join(map(json.dumps, members)))
    assert checked(tmp_path)[0]["members"] == [
        {"id": "12345678901", "titles": "R;D\x1fCTO", "discoverable": "false"},
        {"id": "7"},
    ]


def test_a_workbook_as_typed(checked, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "jobs.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Exported in March")
        sheet = book.add_worksheet()
        for row, cells in enumerate([["id", "posted_at", "status"], [7, date(2026, 3, 4)], [8]], start=2):
            sheet.write_row(row, 1, cells)
        sheet.merge_range(3, 3, 4, 3, "Closed")
        sheet.write(5, 1, 9)
        sheet.write_formula(5, 3, "=NA()", value="#N/A")
    tables, report = checked(tmp_path, skip_bad_rows=True)
    assert tables["jobs"] == [
        {"id": "7", "posted_at": "2026-03-04T00:00:00Z", "status": "closed"},
        {"id": "8", "status": "closed"},
    ]
    assert [fault[1:4] for fault in report.faults] == [(6, "status", "#N/A")]


def test_an_old_workbook(checked, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Jobs")
    for column, (header, cell) in enumerate([("ID", 7), ("Title", "Köchin")]):
        sheet.write(0, column, header)
        sheet.write(1, column, cell)
    sheet.write(0, 2, "Date Posted")
    sheet.write(1, 2, date(2026, 3, 4), xlwt.easyxf(num_format_str="DD/MM/YYYY"))
    book.save(tmp_path / "talent.xls")
    assert checked(tmp_path)[0]["jobs"] == [
        {"id": "7", "title": "Köchin", "posted_at": "2026-03-04T00:00:00Z"}
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("members.csv", b'id,name\n1,Ann\n2,"Bo\n3,Cy\n', "row 3 has a stray or unclosed quote"),
        ("members.csv", b"key,name\n1,Ann\n", "no header with id.*'key, name'"),
        ("members.csv", b"", "no header with id"),
        ("members.csv", b"id,Name,name\n1,a,b\n", "'Name' and 'name' both mean name"),
        ("members.csv", b"id,name,name\n1,a,b\n", "'name' and 'name' both mean name"),
        ("members.jsonl", b'{"id": 1}\n[2]\n', "line 2 is not a JSON object"),
        ("members.xlsx", b"id\n1\n", "Cannot read .*members.xlsx"),
        ("members.parquet", b"id\n1\n", "Cannot read .*members.parquet"),
        ("budget.csv", b"id\n1\n", "Name each file or sheet after its table"),
    ],
)
def test_unreadable_files(checked, tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(NearhireError, match=message):
        checked(tmp_path / name)


visible = st.text(st.characters(categories=("Ll", "Nd", "P")), min_size=1, max_size=5)
cell = st.builds(lambda a, gap, b: a + gap + b, visible, st.sampled_from(' \n\t,;"\\'), visible)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(summaries=st.lists(cell, min_size=1, max_size=4), delimiter=st.sampled_from(",;\t|"))
def test_any_text_survives_any_delimiter(checked, tmp_path_factory, summaries, delimiter):
    file = tmp_path_factory.mktemp("csv") / "members.csv"
    with file.open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, delimiter=delimiter).writerows([("id", "summary"), *enumerate(summaries)])
    read = [member["summary"] for member in checked(file)[0]["members"]]
    assert read == pd.Series(summaries).str.normalize("NFC").tolist()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("a é,;\t\r\n\0\u2028", max_size=20))
def test_a_file_reads_the_same_whether_or_not_it_has_a_quote(rest):
    with patch.object(formats, "_BLOCK", 3):
        plain, quoted = (formats.delimited(f"{id},name\n{rest}", lambda _: True) for id in ("id", '"id"'))
    pd.testing.assert_frame_equal(plain, quoted, check_column_type=False)
