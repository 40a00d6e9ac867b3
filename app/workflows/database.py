"""Looking after the local server: start, stop, status, and backups of the graph with its models."""

import hashlib
import zlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from app.workspace import Workspace
from graphdb import disk, folders
from graphdb.connection import Address, Graph, Row
from graphdb.errors import HaltedError, NearhireError
from graphdb.migrations import migrate
from graphdb.progress import step
from graphdb.server import DUMP, USER, LocalServer, offline

if TYPE_CHECKING:
    from app.workflows.erasing import Erasure


def start(workspace: Workspace) -> None:
    _local(workspace).start()


def stop(workspace: Workspace) -> None:
    _local(workspace).stop()


def status(workspace: Workspace) -> Row:
    """How another client can connect, and any unfinished load. Starts nothing, and holds no password."""
    if not (server := workspace.server):
        address = workspace.address()
        return {"state": "running", "uri": address.uri, "user": address.user} | _health(workspace, address)
    now = server.status()
    return {
        "state": "running" if now.uri else "starting" if now.pid else "stopped",
        "uri": now.uri,
        "user": USER,
        "password_file": str(server.password_file),
        "pid": now.pid,
    } | (_health(workspace, server.address(now.uri)) if now.uri and server.password_file.exists() else {})


def backup(workspace: Workspace, file: Path, *, force: bool = False) -> None:
    """Write one zip file, which only its owner can read, of the graph with its shortlists and models."""
    server = _local(workspace)
    if server.is_new:
        raise NearhireError(f"There is nothing to back up in {workspace.home}. Run `nearhire load` first.")
    if file.exists() and not force:
        raise NearhireError(f"{file} exists. Name another file, or pass --force to replace it.")
    file.parent.mkdir(parents=True, exist_ok=True)
    owner = hashlib.blake2b(workspace.place.encode(), digest_size=4).hexdigest()  # homes may share the folder
    with (
        workspace.writing(),
        offline.pausing(server),
        disk.explained(file),
        folders.staging(file.parent, owner) as beside,
    ):
        workspace.graph.ping()  # connecting takes in any models that an earlier release kept in files
        with step("Dumping the graph"):
            offline.dump(server, beside)
        with step("Packing the backup"):
            (draft := beside / "backup.zip").touch(mode=0o600)
            with ZipFile(draft, "w", strict_timestamps=False) as archive:
                archive.write(beside / DUMP, DUMP)
            draft.replace(file)


def holds_data(workspace: Workspace) -> bool:
    """Whether a restore would replace anything."""
    if (server := _local(workspace)).is_new:
        return False
    try:
        with closing(Graph(server.start())) as graph:
            return not graph.is_empty()
    except NearhireError:
        return True  # a database that does not open may still be someone's only copy


def restore(workspace: Workspace, file: Path, *, force: bool = False) -> "Erasure":
    """Replace the graph with a backup's, once that has been opened and migrated on a server of its own.

    Whoever was erased since the backup is then erased again.
    """
    from app.workflows import erasing  # imports pandas, which the other commands can do without

    server = _local(workspace)
    with workspace.writing(), offline.pausing(server):
        if not force and holds_data(workspace):
            raise NearhireError(f"{workspace.home} holds data. Pass --force to replace it with the backup.")
        with offline.replacement(server) as draft:
            with step("Unpacking the graph"):
                _unpack(file, draft.folder)
                offline.load_into(draft)
            with step("Checking the backup"), closing(Graph(draft.start())) as graph:
                migrate(graph, draft.folder)
        workspace.close()
        return erasing.again(workspace)


def _health(workspace: Workspace, address: Address) -> Row:
    """Raises if the server does not answer."""
    with closing(Graph(address)) as graph:
        try:
            graph.ping()
        except HaltedError:
            return {"state": "halted"}
        return {"unfinished_loads": [str(load) for load in workspace.unfinished_loads(graph)]}


def _unpack(file: Path, folder: Path) -> None:
    """The dump and, from a backup of format 1, the models' files."""
    try:
        with ZipFile(file) as archive:
            archive.getinfo(DUMP)
            archive.extractall(
                folder, [n for n in archive.namelist() if n == DUMP or n.startswith("models/")]
            )
    except (BadZipFile, EOFError, KeyError, zlib.error) as error:
        raise NearhireError(
            f"{file} is damaged, or was not made by `nearhire db backup`. Nothing has changed."
        ) from error


def _local(workspace: Workspace) -> LocalServer:
    if not workspace.server:
        raise NearhireError(
            f"The settings name your own Neo4j ({workspace.settings.neo4j_uri}), which nearhire does not "
            "start, stop, back up or restore. Use its own tools, or unset NEARHIRE_NEO4J_URI."
        )
    return workspace.server
