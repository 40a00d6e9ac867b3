"""A first load, as files for Neo4j's offline importer."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from graphdb.bulk.columns import places
from graphdb.bulk.records import FROM, SEPARATOR, TO, Change, Shape, Type
from graphdb.connection import Row
from graphdb.schema import NodeType

_DIALECT = (
    "--input-type=csv",
    "--id-type=actual",  # nodes come numbered from 0, so the importer has no ids to look up
    "--input-encoding=UTF-8",
    "--legacy-style-quoting=false",  # or a backslash would escape the quote after it
    f"--array-delimiter=U+{ord(SEPARATOR):04X}",
)
_LINE = 2**20
_TYPES = {str: Type.TEXT, list: Type.LIST, bool: Type.BOOLEAN, int: Type.INTEGER, datetime: Type.DATETIME}


class _Numbered(NamedTuple):
    """The nodes of one type, whose numbers run on from `first`."""

    first: int
    ids: pd.Series

    def numbers(self, ids: pd.Series) -> np.ndarray:
        found = places(ids, self.ids)
        if (found < 0).any():
            raise LookupError(f"A link ends at '{ids[found < 0].iloc[0]}', which is not among the nodes.")
        return found.astype(np.int64) + self.first


def importer_arguments(changes: Sequence[Change], nodes: Mapping[NodeType, Row], folder: Path) -> list[str]:
    """Write the added records and some single `nodes` into `folder`, for `database import full`."""
    tables = [(change.shape, change.added) for change in changes if len(change.added)]
    for node, properties in nodes.items():
        shape = Shape(node, {name: _TYPES[type(value)] for name, value in properties.items()})
        tables.append((shape, pd.DataFrame({name: [_text(value)] for name, value in properties.items()})))
    arguments = [*_DIALECT, f"--multiline-fields={not all(_has_short_lines(rows) for _, rows in tables)}"]
    numbered: dict[NodeType, _Numbered] = {}
    for shape, rows in sorted(tables, key=lambda table: not isinstance(table[0].of, NodeType)):
        file = folder / f"{shape.name}.csv"
        if isinstance(shape.of, NodeType):
            first = sum(len(earlier.ids) for earlier in numbered.values())
            numbered[shape.of] = _Numbered(first, rows["id"])
            keys = {":ID": first + np.arange(len(rows)), "uid:string": shape.of.uid("") + rows["id"]}
            pyarrow.csv.write_csv(pa.table(keys | _properties(shape, rows)), file)
            arguments.append(f"--nodes={shape.of.labels}={file}")
        else:
            start, end = (numbered[node].numbers(rows[name]) for name, node in shape.ids.items())
            table = pa.table({":START_ID": start, ":END_ID": end} | _properties(shape, rows))
            # A node's links then lie side by side in the store, which speeds up every later read.
            pyarrow.csv.write_csv(table.take(np.argsort(start << 32 | end)), file)
            arguments.append(f"--relationships={shape.name}={file}")
    return arguments


def _has_short_lines(rows: pd.DataFrame) -> bool:
    """Whether each row is one line that fits the importer's buffer. It then parses on all cores."""
    columns = [pa.array(cells, pa.large_string()) for _, cells in rows.items()]
    longest = sum(pc.max(pc.binary_length(cells)).as_py() or 0 for cells in columns)
    return longest < _LINE and not any(pc.any(pc.match_substring(cells, "\n")).as_py() for cells in columns)


def _text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return SEPARATOR.join(value) if isinstance(value, list) else str(value)


def _properties(shape: Shape, rows: pd.DataFrame) -> dict[str, pd.Series]:
    """Parsing times is the importer's largest cost, and a bare day, which means midnight, costs less."""
    return {
        f"{name}:{shape.type(name).imported_as}": cells.str.removesuffix("T00:00:00Z")
        if shape.type(name) is Type.DATETIME
        else cells
        for name, cells in rows.drop(columns=[FROM, TO], errors="ignore").items()
    }
