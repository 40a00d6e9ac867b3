"""Tables from a few lines of text, and the graph as plain values to compare."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest

from app.workflows import loading
from etl import sources
from etl.checking import check
from etl.options import LoadOptions
from etl.report import Report
from graphdb.bulk.reading import Stored
from graphdb.connection import Graph


@pytest.fixture(scope="session")
def cases(small) -> Path:
    return small.parent


@pytest.fixture
def files(tmp_path_factory) -> Callable[..., Path]:
    """A new folder with a CSV file for each keyword. A `|` separates lines."""

    def write(**tables: str) -> Path:
        folder = tmp_path_factory.mktemp("tables")
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text.replace("|", "\n"), "utf-8")
        return folder

    return write


@pytest.fixture
def load(workspace, files) -> Callable[..., Report]:
    """Load a folder, or tables given as `files` takes them, with the options given by name."""

    def run(folder: Path | None = None, **given) -> Report:
        options = {name: given.pop(name) for name in list(given) if hasattr(LoadOptions, name)}
        return loading.load(workspace, [folder or files(**given)], LoadOptions(**options), lambda _: True)

    return run


@pytest.fixture(scope="session")
def checked() -> Callable[..., tuple[dict[str, list[dict]], Report]]:
    """The good rows of each table at some paths, without their blanks. It needs no database."""

    def run(*paths: Path, **options) -> tuple[dict[str, list[dict]], Report]:
        chosen, report = LoadOptions(**options), Report()
        tables = check(sources.read(paths, chosen, report), Stored(None), chosen, report).rows
        return {
            table.name: [{k: v for k, v in row.items() if pd.notna(v)} for row in rows.to_dict("records")]
            for table, rows in tables.items()
        }, report

    return run


@pytest.fixture(scope="session")
def contents() -> Callable[[Graph], Counter]:
    """Every node and relationship but the bookkeeping node, with the values and types of its properties."""

    def read(graph: Graph) -> Counter:
        rows = graph.read("""
            MATCH (x) WHERE NOT x:Revision RETURN labels(x) AS what, properties(x) AS has
            UNION ALL MATCH (a)-[x]->(b) RETURN [a.uid + type(x) + b.uid] AS what, properties(x) AS has
        """)
        return Counter(repr((sorted(row["what"]), sorted(row["has"].items()))) for row in rows)

    return read


@pytest.fixture
def rows(graph) -> Callable[[str], list[tuple]]:
    """A query's rows, sorted, as tuples."""
    return lambda cypher: sorted((tuple(row.values()) for row in graph.read(cypher)), key=repr)
