"""A demographics file: `member_id` and a column for each attribute. It is read, and never stored."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from etl import formats, sources
from etl.cells import ID, cleaned
from etl.headers import plain, squeezed
from etl.options import LoadOptions
from etl.report import Report
from etl.sources import table_files
from graphdb.errors import NearhireError

MOST_GROUPS = 30
"""A column with more values, such as a name or a date of birth, would single people out."""

_ID_HEADERS = ("memberid", "candidateid", "id")
_NO_ANSWER = (
    r"[-?]+|n/a|unknown|undisclosed|unspecified|not (stated|specified|disclosed|given|known)"
    r"|(i )?(prefer not|do not wish|don.t wish|declined?)( to .*)?"
)


def read(file: Path, first_ids: Mapping[str, str], attributes: Sequence[str] | None = None) -> pd.DataFrame:
    """Groups in lower case by member id, missing where unknown. `first_ids` translates merged members' ids.

    Without `attributes`, it has every column.
    """
    cells = _cells(file)
    id_column = min(cells, key=lambda name: (*_ID_HEADERS, squeezed(name)).index(squeezed(name)))
    given = cells.pop(id_column).dropna()
    ids = ID.read(given, LoadOptions())
    for row in ids.index[ids.isna()]:
        raise NearhireError(f"{file}, row {row}: the id '{given[row]}' is {ID.problem}")
    wanted = list(cells if attributes is None else dict.fromkeys(map(plain, attributes)))
    for name in set(wanted).difference(cells):
        raise NearhireError(f"{file} has no column '{name}'. Its attributes are: {', '.join(cells)}.")

    groups = cells.loc[ids.index, wanted].apply(lambda column: column.str.lower())
    groups = groups.mask(groups.apply(lambda column: column.str.fullmatch(_NO_ANSWER)).astype(bool))
    by_member = groups.groupby(ids.map(first_ids).astype("str").fillna(ids))
    clashes = by_member.nunique().stack()
    for id, name in clashes.index[clashes > 1]:
        raise NearhireError(f"{file} gives the member '{id}' two values of {name}. Keep one.")
    return by_member.first()


def _cells(file: Path) -> pd.DataFrame:
    def is_header(row: Sequence[str]) -> bool:
        return sum(map(bool, row)) > 1 and any(squeezed(cell) in _ID_HEADERS for cell in row)

    if not table_files.takes(file):
        raise NearhireError(f"There is no table at {file}. Name a CSV, Excel, Parquet or JSON Lines file.")
    with sources.explained(file):
        grids = table_files.grids(file, is_header, LoadOptions(), Report())
    for name in sorted(grids, key=lambda name: not table_files.is_demographics(name)):
        if (cells := formats.below_header(grids[name], is_header)) is not None and len(cells):
            cells = cells.rename(columns=plain).drop(columns="", errors="ignore")
            for twice in cells.columns[cells.columns.duplicated()]:
                raise NearhireError(f"{file} has two columns named '{twice}'. Rename or remove one.")
            return cells.apply(cleaned)
    raise NearhireError(f"{file} needs a header with member_id and an attribute, such as gender, and rows.")
