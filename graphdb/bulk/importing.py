"""A first load, as files for Neo4j's offline importer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.csv

from graphdb.bulk.records import FROM, SEPARATOR, TO, Change
from graphdb.schema import NodeType

_DIALECT = (
    "--input-type=csv",
    "--input-encoding=UTF-8",
    "--multiline-fields=true",
    "--legacy-style-quoting=false",  # or a backslash would escape the quote after it
    f"--array-delimiter=U+{ord(SEPARATOR):04X}",
)
_ID_HEADERS = {"id": "uid:ID", FROM: ":START_ID", TO: ":END_ID"}


@contextmanager
def importer_arguments(changes: Sequence[Change]) -> Iterator[list[str]]:
    """What `database import full` needs to make a graph of the added records, while the block runs."""
    with TemporaryDirectory(prefix="nearhire-") as folder:
        yield [*_DIALECT, *(_write(change, Path(folder)) for change in changes if len(change.added))]


def _write(change: Change, folder: Path) -> str:
    shape, rows = change.shape, change.added
    columns = {_ID_HEADERS[name]: node.uid("") + rows[name] for name, node in shape.ids.items()}
    columns |= {
        f"{name}:{shape.type(name).imported_as}": rows[name] for name in rows if name not in (FROM, TO)
    }
    file = folder / f"{shape.name}.csv"
    pyarrow.csv.write_csv(pa.table(columns), file)
    if isinstance(shape.of, NodeType):
        return f"--nodes={shape.of.labels}={file}"
    return f"--relationships={shape.name}={file}"
