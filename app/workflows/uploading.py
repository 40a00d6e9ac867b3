"""Loading files that arrive as names and bytes. They lie in the home while they are read."""

import itertools
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from app.workflows import loading
from app.workspace import Workspace
from etl.options import LoadOptions
from etl.report import Report
from etl.tables import TABLES
from graphdb.errors import NearhireError
from graphdb.schema import METAPATHS

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]|^[. ]+')
_TABLES = {table.shape.name: table.name for table in TABLES}
_DERIVED = {relation.type for relation in METAPATHS}
_LONGEST_NAME = 200
"""In bytes."""


class Upload(NamedTuple):
    name: str
    data: bytes


def check(
    workspace: Workspace, files: Sequence[Upload], options: LoadOptions, mapping: Upload | None
) -> Report:
    """What a load would change, and the rows that it cannot take. Nothing is written."""
    return load(workspace, files, replace(options, dry_run=True, skip_bad_rows=True), mapping)


def load(
    workspace: Workspace,
    files: Sequence[Upload],
    options: LoadOptions,
    mapping: Upload | None = None,
    *,
    may_remove_many: bool = False,
) -> Report:
    """No message names the scratch folder. The counts go by input table."""
    with workspace.scratch() as scratch:
        folder = scratch / "upload"
        folder.mkdir()
        # A zip is named by itself, since the tables of one that lies beside other files are passed over.
        archives = [_save(file, scratch) for file in files if file.name.lower().endswith(".zip")]
        loose = [_save(file, folder) for file in files if not file.name.lower().endswith(".zip")]
        paths = [*archives, folder] if loose else archives
        if mapping:
            options = replace(options, mapping=_save(mapping, scratch))

        def plain(text: str) -> str:
            inside = text.replace(f"{folder}{os.sep}", "").replace(str(folder), "the upload")
            return inside.replace(f"{scratch}{os.sep}", "")

        try:
            report = loading.load(workspace, paths, options, lambda _: may_remove_many)
        except NearhireError as error:
            raise NearhireError(plain(str(error))) from error
    faults = [fault._replace(file=plain(fault.file), problem=plain(fault.problem)) for fault in report.faults]
    counts = [
        count._replace(type=_TABLES.get(count.type, count.type.lower()))
        for count in report.counts
        if count.type not in _DERIVED
    ]
    columns = [column._replace(file=plain(column.file)) for column in report.columns]
    return replace(
        report, counts=counts, columns=columns, notes=list(map(plain, report.notes)), faults=faults
    )


def _save(file: Upload, folder: Path) -> Path:
    """Under the last part of its name, numbered if that is taken."""
    name = _UNSAFE.sub("", PureWindowsPath(file.name).name)
    first = folder / (name.encode(errors="ignore")[-_LONGEST_NAME:].decode(errors="ignore") or "file")
    paths = (first if n == 1 else first.with_stem(f"{first.stem} ({n})") for n in itertools.count(1))
    path = next(path for path in paths if not path.exists())
    path.write_bytes(file.data)
    return path
