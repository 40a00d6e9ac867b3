"""Standard output: results as a table, JSON or CSV. Whatever users wrote stays text in all three."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated, Any, TextIO

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from app.cli.terminal import remark, visible

Row = dict[str, Any]


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the results.")]

_ID_COLUMN = re.compile(r"(^|[_.])u?ids?$")
_FORMULA = re.compile(r"(?![+-][\d.]+\Z)\s*[=+\-@]")


def print_rows(rows: list[Row], format: Format) -> None:
    """The columns are every key of any row, in the order of their first appearance."""
    from graphdb.values import plain  # loads the driver, which `--help` can do without

    rows = plain(rows)
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if format is Format.json:
        text = json.dumps(rows, indent=2, ensure_ascii=False)
        typer.echo(re.sub("[\x7f-\x9f]", lambda control: f"\\u{ord(control[0]):04x}", text))
    elif format is Format.csv:
        write_csv(rows, sys.stdout, columns)
    elif rows:
        _print_table(rows, columns)
    else:
        remark("No results.")


def write_csv(rows: Iterable[Row], file: TextIO, columns: list[str] | None = None) -> None:
    """Stream `rows` into a file opened with `newline=""`. The columns default to the first row's keys.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers and id columns
    (`id`, `job_id`, `m.id`, `member_ids`) are exact, because other programs join on them.
    """
    from graphdb.values import plain

    rows = iter(rows)
    first = list(islice(rows, 1))
    if not (columns := columns or [key for row in first for key in row]):
        return
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    guards = [(column, str if _ID_COLUMN.search(column) else _inert) for column in columns]
    for row in chain(first, rows):
        writer.writerow(_cell(plain(row.get(column)), guard) for column, guard in guards)


def _inert(text: str) -> str:
    text = visible(text)
    return f"'{text}" if _FORMULA.match(text) else text


def _cell(value: Any, guard: Callable[[str], str], separator: str = ";") -> str:
    match value:
        case None:
            return ""
        case str():
            return guard(value)
        case bool() | dict():
            return visible(json.dumps(value, ensure_ascii=False))
        case list():
            return separator.join(_cell(item, guard, separator) for item in value)
    return str(value)


def _print_table(rows: list[Row], columns: list[str]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        numeric = any(type(row.get(column)) in (int, float) for row in rows)
        table.add_column(Text(visible(column)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_shown(row.get(column))) for column in columns))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)  # a pipe gets unbroken lines


def _shown(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else _cell(value, visible, "; ")
