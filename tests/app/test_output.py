import csv
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from neo4j.time import Date, Duration

from app.cli.output import Format, print_rows, write_csv


def as_csv(rows):
    file = io.StringIO(newline="")
    write_csv(rows, file)
    file.seek(0)
    return list(csv.DictReader(file))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1+1", "\t=1+1"])
def test_csv_text_is_no_formula(text):
    assert as_csv([{"name": text, "titles": ["ok", text]}]) == [{"name": f"'{text}", "titles": f"ok;'{text}"}]


def test_csv_ids_and_numbers_are_exact():
    row = {"id": "007", "job_id": "-x", "m.id": "@ada", "score": -0.1234567890123, "rank": -1, "paid": "-5"}
    assert as_csv(iter([row])) == [{column: str(value) for column, value in row.items()}]


def test_csv_keeps_quotes_and_line_breaks():
    rows = [{"summary": 'a "b",\r\nc\\'}]
    assert as_csv(rows) == rows


def test_csv_of_nothing_has_a_header_if_the_columns_are_given():
    file = io.StringIO()
    write_csv([], file, ["job_id", "rank"])
    assert file.getvalue() == "job_id,rank\n"


@pytest.mark.parametrize("format", Format)
def test_markup_and_escapes_stay_text(format, capsys):
    print_rows([{"name": "[red]Zoë[/red] :smile: \x1b[2J\x9b2J"}], format)
    printed = capsys.readouterr().out
    assert "[red]Zoë[/red] :smile:" in printed
    assert not {"\x1b", "\x9b"} & set(printed)


def test_json_is_strict_and_loses_no_text(capsys):
    row = {"on": Date(2024, 2, 29), "for": Duration(days=3), "a": np.float32(0.5), "b": np.nan, "c": "\x9b"}
    print_rows([row], Format.json)
    assert json.loads(capsys.readouterr().out) == [
        {"on": "2024-02-29", "for": "P3D", "a": 0.5, "b": None, "c": "\x9b"}
    ]


def test_a_column_that_the_first_row_lacks_is_printed(capsys):
    print_rows([{"a": 1}, {"a": 2, "b": True}], Format.csv)
    assert capsys.readouterr().out == "a,b\n1,\n2,true\n"


def test_a_pipe_gets_utf_8_whatever_the_locale(workspace):
    command = [sys.executable, "-c", "from app.cli import script; script()", "--home", workspace.home]
    printed = subprocess.check_output(
        [*command, "query", "RETURN 'Łukasz' AS name", "--format", "csv"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert printed.decode().split() == ["name", "Łukasz"]


def test_a_refusal_of_the_system_names_the_users_path(run_cli, tmp_path):
    (file := tmp_path / "file").touch()
    result = run_cli("db", "status", home=file / "home")
    assert (result.code, result.stderr) == (1, f"Error: Not a directory: {file / 'home'}\n")
