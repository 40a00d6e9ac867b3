"""A first load, as files for Neo4j's offline importer."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from graphdb.bulk.records import FROM, SEPARATOR, TO, Change, Shape, Type
from graphdb.connection import Row
from graphdb.schema import NodeType

_DIALECT = (
    "--input-type=csv",
    "--input-encoding=UTF-8",
    "--multiline-fields=true",
    "--legacy-style-quoting=false",  # or a backslash would escape the quote after it
    f"--array-delimiter=U+{ord(SEPARATOR):04X}",
)
_ID_HEADERS = {"id": "uid:ID", FROM: ":START_ID", TO: ":END_ID"}
_TYPES = {str: Type.TEXT, list: Type.LIST, bool: Type.BOOLEAN, int: Type.INTEGER, datetime: Type.DATETIME}


def importer_arguments(changes: Sequence[Change], nodes: Mapping[NodeType, Row], folder: Path) -> list[str]:
    """Write the added records and some single `nodes` into `folder`, for `database import full`."""
    tables = [(change.shape, change.added) for change in changes if len(change.added)]
    for node, properties in nodes.items():
        shape = Shape(node, {name: _TYPES[type(value)] for name, value in properties.items()})
        tables.append((shape, pd.DataFrame({name: [_text(value)] for name, value in properties.items()})))
    return [*_DIALECT, *(_write(shape, rows, folder) for shape, rows in tables)]


def _text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return SEPARATOR.join(value) if isinstance(value, list) else str(value)


def _write(shape: Shape, rows: pd.DataFrame, folder: Path) -> str:
    columns = {_ID_HEADERS[name]: node.uid("") + rows[name] for name, node in shape.ids.items()}
    columns |= {
        f"{name}:{shape.type(name).imported_as}": rows[name] for name in rows if name not in (FROM, TO)
    }
    file = folder / f"{shape.name}.csv"
    pyarrow.csv.write_csv(pa.table(columns), file)
    if isinstance(shape.of, NodeType):
        return f"--nodes={shape.of.labels}={file}"
    return f"--relationships={shape.name}={file}"
