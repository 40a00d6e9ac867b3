"""Files into the graph, and the graph back into files."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from app.workspace import Workspace
from etl import exporting, limits, sources
from etl.checking import check
from etl.merging import LOADED_FROM
from etl.options import LoadOptions
from etl.planning import Plan, metapath_changes
from etl.report import Count, Report
from etl.tables import APPLICATIONS, TABLES
from graphdb import revision
from graphdb.bulk.importing import importer_arguments
from graphdb.bulk.reading import Stored
from graphdb.bulk.writing import create_indexes, write
from graphdb.errors import NearhireError
from graphdb.progress import step


def load(
    workspace: Workspace,
    paths: Iterable[Path],
    options: LoadOptions | None = None,
    confirm: Callable[[str], bool] = lambda _: False,
) -> Report:
    """Check everything, then write what differs. `confirm` is asked before a sync removes a large share."""
    options, report = options or LoadOptions(), Report()
    with step("Reading the files"):
        sheets = sources.read(paths, options, report)

    with workspace.writing():
        new_server = workspace.server if workspace.server and workspace.server.is_new else None
        graph = None if new_server else workspace.graph
        last_batch = revision.last_batch(graph) if graph else ""
        with step("Checking the rows"):
            checked = check(sheets, Stored(graph), options, report)
        with step("Comparing with the graph"):
            plan = Plan(checked, Stored(graph), options)
            changes = plan.changes
        report.counts = [Count(c.shape.name, len(c.added), len(c.changed), len(c.removed)) for c in changes]
        if options.dry_run:
            return report

        if plan.large_removals:
            warning = (
                f"This sync removes {', '.join(plan.large_removals)} from the source '{options.source}'."
            )
            if not confirm(warning):
                raise NearhireError(f"{warning} Nothing was changed. If the files are complete, pass --yes.")
        _write_rejects(report, workspace.home / "rejects.csv")

        if graph:
            create_indexes(graph)
            write(graph, changes, last_batch)
        elif new_server and changes:
            with step("Importing into Neo4j"), importer_arguments(changes) as arguments:
                new_server.import_database(arguments)
            create_indexes(workspace.graph)
            revision.bump(workspace.graph)
    return report


def derive_metapaths(workspace: Workspace) -> bool:
    """Make the metapaths follow applications that changed outside a load. Returns whether any did."""
    graph, stored = workspace.graph, Stored(workspace.graph)
    with workspace.writing(), step("Checking the metapaths"):
        last_batch = revision.last_batch(graph)
        changes = list(filter(None, metapath_changes(stored, stored.read(APPLICATIONS.shape, []))))
        write(graph, changes, last_batch)
    return bool(changes)


def export_tables(workspace: Workspace, out: Path) -> dict[str, int]:
    """Write every input table as CSV, even an empty one. Returns the number of rows in each."""
    files = {table: out / f"{table.name}.csv" for table in TABLES}
    for file in files.values():
        if file.exists() and LOADED_FROM not in limits.start_of(file):
            raise NearhireError(
                f"{file} is not from an earlier export, and would be lost. Name another folder."
            )
    out.mkdir(parents=True, exist_ok=True)
    counts = {}
    with workspace.writing(), step("Exporting the tables"):
        for table, rows in exporting.tables(Stored(workspace.graph)):
            rows.to_csv(files[table], index=False, encoding="utf-8-sig", lineterminator="\n")
            counts[table.name] = len(rows)
    return counts


def _write_rejects(report: Report, file: Path) -> None:
    """The file always describes the latest load."""
    file.unlink(missing_ok=True)
    if report.faults:
        pd.DataFrame(report.faults).astype({"row": "Int64"}).to_csv(file, index=False)
        report.rejects = file
