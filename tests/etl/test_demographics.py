import pandas as pd
import pytest

from etl import demographics
from etl.sample import write_sample
from graphdb.errors import NearhireError


def read(file, first_ids=None, attributes=None):
    return demographics.read(file, first_ids or {}, attributes).fillna("?").to_dict("index")


def test_it_is_read_as_people_save_it(tmp_path):
    text = (
        "Survey 2026\n\nMember ID;Gender;Age band\n007; Woman ;30-39\n7;Prefer not to say;\nNA;MAN;n/a\n;;\n"
    )
    (tmp_path / "a.csv").write_text(text, "utf-8-sig")
    cells = [f"{line};;".split(";")[:3] for line in text.splitlines()]
    pd.DataFrame(cells).to_excel(tmp_path / "a.xlsx", header=False, index=False, engine="xlsxwriter")
    expected = {
        "007": {"gender": "woman", "age_band": "30-39"},
        "7": {"gender": "?", "age_band": "?"},
        "NA": {"gender": "man", "age_band": "?"},
    }
    assert read(tmp_path / "a.csv") == read(tmp_path / "a.xlsx") == expected
    assert read(tmp_path / "a.csv", {"7": "007"}, ["Gender"]) == {
        "007": {"gender": "woman"},
        "NA": {"gender": "man"},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        ("name,gender\nAda,woman", "needs a header"),
        ("member_id,gender", "needs a header"),
        ("member_id,gender\nm1,woman\nm1,man", "'m1' two values of gender"),
        ("member_id,gender,Gender\nm1,a,b", "two columns"),
        ("member_id,sex\nm1,a", "no column 'gender'. Its attributes are: sex"),
        ("member_id,gender\n1.23457E+15,a", "row 2"),
        ('member_id,gender\nm1,"a', "unclosed quote"),
    ],
)
def test_a_faulty_file_is_refused_by_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(NearhireError, match=message):
        read(tmp_path / "a.csv", attributes=["gender"])


def test_a_planted_bias_changes_the_connections_alone_and_no_load_reads_the_groups(tmp_path, checked):
    kinds = {"default": {}, "plain": {"demographics": True}, "biased": {"bias": True}}
    files = {}
    for kind, options in kinds.items():
        write_sample("small", 0, tmp_path / kind, **options)
        files[kind] = {path.name: path.read_bytes() for path in (tmp_path / kind).iterdir()}
    assert files["default"].items() < files["plain"].items()
    assert [name for name in files["plain"] if files["plain"][name] != files["biased"][name]] == [
        "connections.csv"
    ]

    rows, report = checked(tmp_path / "biased")
    assert "newcomer" not in str(rows) and "demographics never enter" in report.notes[0]
    groups = read(tmp_path / "biased" / "demographics.csv")
    ends = {
        tuple(groups[row[end]]["origin"] == "newcomer" for end in (":from", ":to"))
        for row in rows["connections"]
    }
    assert ends == {(True, True), (False, False)}
