"""The mapping file: a TOML section per table, which names the header that each column is read from."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from etl.report import Report
from etl.tables import TABLES, Table
from graphdb.errors import NearhireError


class Field(BaseModel):
    """Where one column's cells come from."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    column: tuple[str, ...] = ()
    """Headers, whose cells are joined."""
    values: dict[str, str | bool | int] = {}
    """What to read in place of a cell. `*` stands for any other that is not blank."""
    split: tuple[str, ...] = ()
    """What separates the items in a cell, beside `;`."""
    constant: str | bool | int | None = None

    @field_validator("column", "split", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


@dataclass(frozen=True)
class Section:
    table: Table
    fields: dict[str, Field]
    file: str | None

    @property
    def headers(self) -> list[str]:
        return [header for field in self.fields.values() for header in field.column]

    def names(self, *names: str) -> bool:
        return any(fnmatch(name.lower(), str(self.file).lower()) for name in names)


def read(file: Path | None) -> list[Section]:
    if not file:
        return []
    try:
        return [_section(*entry) for entry in tomllib.loads(file.read_text("utf-8-sig")).items()]
    except (ValueError, OSError, RecursionError) as error:
        raise NearhireError(f"Cannot read the mapping {file}: {error}") from error


def require_used(file: Path | None, loaded: Collection[Table], report: Report) -> None:
    """A misspelt header must not pass for a column that the export lacks."""
    for section in read(file):
        name = section.table.name
        if name not in report.mapped:
            problem = (
                f"[{name}] in {file} fits no file: none has {', '.join(map(repr, section.headers))} "
                f"and gives {' and '.join(section.table.required)}."
            )
            if section.table in loaded or not report.mapped:
                raise NearhireError(f"{problem} Compare the section with the file's header.")
            report.notes.append(problem)


def _section(name: str, entries: object) -> Section:
    table = next((table for table in TABLES if table.name == name), None)
    if not table or not isinstance(entries, dict):
        raise ValueError(f"'{name}' is not a section. Use [{'], ['.join(table.name for table in TABLES)}].")
    file, fields = entries.pop("file", None), {}
    for column, entry in entries.items():
        try:
            fields[column] = Field.model_validate(entry if isinstance(entry, dict) else {"column": entry})
        except ValidationError as error:
            fault = error.errors()[0]
            raise ValueError(f"{name}.{column}.{fault['loc'][0]}: {fault['msg']}.") from error
        if bool(fields[column].column) == (fields[column].constant is not None):
            raise ValueError(f"{name}.{column} needs either a column or a constant.")
    return Section(table, fields, file)
