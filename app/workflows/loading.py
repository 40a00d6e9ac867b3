"""Files into the graph, and the graph back into files."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa

from app.workspace import Workspace
from etl import exporting, limits, sources
from etl.checking import Checked, check
from etl.merging import LOADED_FROM
from etl.options import LoadOptions
from etl.planning import Plan, metapath_changes
from etl.report import Count, Report
from etl.sheet import Sheet
from etl.tables import APPLICATIONS, SKILLS, TABLES
from graphdb import drafts, loads, revision
from graphdb.bulk.importing import importer_arguments
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import Change
from graphdb.bulk.writing import create_indexes, is_atomic, write
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.loads import Load
from graphdb.progress import step
from graphdb.schema import LOAD, REVISION
from graphdb.server import LocalServer, offline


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

    with workspace.writing(), ExitStack() as turn:
        new_server = workspace.server if workspace.is_new else None
        if not (new_server or options.dry_run):
            turn.enter_context(workspace.publishing())
        graph = None if new_server else workspace.graph
        stored = Stored(graph)
        with step("Checking the rows"):
            this = _described(sheets, options, workspace.place)
            checked = check(sheets, stored, options, report)
        del sheets  # each form of the tables is as large as the files, so it goes once the next is made
        earlier = workspace.unfinished_loads(graph) if graph else []
        completed = [load for load in earlier if this.completes(load, [t.name for t in checked.synced])]
        report.notes += [
            f"This completes the unfinished load of {load.started_at:%Y-%m-%d %H:%M} UTC."
            if load in completed
            else str(load)
            for load in earlier
        ]
        if completed:
            _seek_skills_in_all_text(checked)
        with step("Comparing with the graph"):
            plan = Plan(checked, stored, options)
            changes, large_removals = plan.changes, plan.large_removals
        del checked, plan
        report.counts = [Count(c.shape.name, len(c.added), len(c.changed), len(c.removed)) for c in changes]
        if options.dry_run:
            return report

        if large_removals:
            warning = f"This sync removes {', '.join(large_removals)} from the source '{options.source}'."
            if not confirm(warning):
                raise NearhireError(f"{warning} Nothing was changed. If the files are complete, pass --yes.")
        _write_rejects(report, workspace.home / "rejects.csv")

        if new_server and changes:
            _import(new_server, changes, this)
            _write(workspace, [], this, [this])
        elif graph:
            _write(workspace, changes, this, completed)
    return report


def accept_unfinished(workspace: Workspace) -> list[Load]:
    """Keep what the unfinished loads wrote as if it were all, and return them."""
    if workspace.is_new:
        return []
    with workspace.publishing() as lease:
        if unfinished := loads.unfinished(lease.graph):
            create_indexes(lease.graph)
            derive_metapaths(workspace)
            loads.forget(lease, unfinished)
    return unfinished


def derive_metapaths(workspace: Workspace) -> None:
    """Make the metapaths follow applications that changed outside a load."""
    with workspace.publishing() as lease:
        write(lease, outdated_metapaths(lease.graph))


def outdated_metapaths(graph: Graph) -> list[Change]:
    stored = Stored(graph)
    return list(filter(None, metapath_changes(stored, stored.read(APPLICATIONS.shape, []))))


def export_tables(workspace: Workspace, out: Path) -> dict[str, int]:
    """Write every input table as CSV, even an empty one. Returns the number of rows in each."""
    files = {table: out / f"{table.name}.csv" for table in TABLES}
    for file in files.values():
        if file.exists() and LOADED_FROM not in limits.start_of(file):
            raise NearhireError(
                f"{file} is not from an earlier export, and would be lost. Name another folder."
            )
    counts, stored = {}, Stored(workspace.graph)
    with workspace.writing(), step("Exporting the tables"):
        for table, rows in exporting.tables(stored):
            with drafts.replacing(files[table], private=True) as draft:
                rows.to_csv(draft, index=False, encoding="utf-8-sig", lineterminator="\n")
            counts[table.name] = len(rows)
    return counts


def _described(sheets: Sequence[Sheet], options: LoadOptions, place: str) -> Load:
    """The digest depends on neither the files' names nor their order."""
    parts = sorted(
        (s.table.name, int(pd.util.hash_pandas_object(s.cells, index=False).sum())) for s in sheets
    )
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()
    return Load(options.source, sorted({name for name, _ in parts}), options.sync, digest, place)


def _seek_skills_in_all_text(checked: Checked) -> None:
    """A plan does so for a new skill or a skills table. The skills of an unfinished load are new no more."""
    checked.rows.setdefault(SKILLS, pd.DataFrame(columns=[c.field for c in SKILLS.columns], dtype="str"))


def _import(server: LocalServer, changes: list[Change], load: Load) -> None:
    """The database appears whole. It has no indexes yet, so it holds the load as unfinished.

    `changes` is emptied, to leave its memory to the importer.
    """
    with step("Importing into Neo4j"), offline.replacement(server) as draft:
        if not server.is_new:
            raise NearhireError("Another command has just created the database. Run this one again.")
        bookkeeping = {REVISION: revision.first(), LOAD: load.properties}
        arguments = importer_arguments(changes, bookkeeping, draft.folder)
        changes.clear()
        pa.default_memory_pool().release_unused()
        offline.import_into(draft, arguments)


def _write(workspace: Workspace, changes: Sequence[Change], load: Load, completed: list[Load]) -> None:
    with workspace.publishing() as lease:
        if completed or not is_atomic(changes):
            loads.begin(lease, load)
            completed = [*completed, load]
        with step("Indexing"):
            create_indexes(lease.graph)
        write(lease, changes)
        loads.forget(lease, completed)


def _write_rejects(report: Report, file: Path) -> None:
    """The file always describes the latest load."""
    file.unlink(missing_ok=True)
    if report.faults:
        pd.DataFrame(report.faults).astype({"row": "Int64"}).to_csv(file, index=False)
        report.rejects = file
