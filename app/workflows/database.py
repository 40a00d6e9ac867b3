"""Looking after the local server: start, stop, status, and backups of the graph with its models."""

import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from app.workspace import Workspace
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.folders import replacing, staging
from graphdb.server import DUMP, USER, LocalServer

_MODELS = "models"


def start(workspace: Workspace) -> None:
    _local(workspace).start()


def stop(workspace: Workspace) -> None:
    _local(workspace).stop()


def status(workspace: Workspace) -> Row:
    """What another client needs in order to connect. Starts nothing, and never holds the password."""
    if not (server := workspace.server):
        address = workspace.graph.address  # raises if the user's own server does not answer
        return {"state": "running", "uri": address.uri, "user": address.user}
    now = server.status()
    return {
        "state": "running" if now.uri else "starting" if now.pid else "stopped",
        "uri": now.uri,
        "user": USER,
        "password_file": str(server.password_file),
        "pid": now.pid,
    }


def backup(workspace: Workspace, file: Path, *, force: bool = False) -> None:
    """Write one zip file, which only its owner can read, of the graph and the trained models."""
    server = _local(workspace)
    if server.is_new:
        raise NearhireError(f"There is nothing to back up in {workspace.home}. Run `nearhire load` first.")
    if file.exists() and not force:
        raise NearhireError(f"{file} exists. Name another file, or pass --force to replace it.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with workspace.writing(), TemporaryDirectory(prefix=".nearhire-", dir=file.parent) as scratch:
        server.dump(Path(scratch))
        draft = Path(scratch, "backup.zip")
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.write(Path(scratch, DUMP), DUMP)
            for path in sorted((workspace.home / _MODELS).rglob("*")):
                archive.write(path, path.relative_to(workspace.home))
        draft.replace(file)


def holds_data(workspace: Workspace) -> bool:
    """Whether a restore would replace anything."""
    server = _local(workspace)
    try:
        return any((workspace.home / _MODELS).glob("*")) or (not server.is_new and server.node_count() > 0)
    except NearhireError:
        return True  # a database that does not open may still be someone's only copy


def restore(workspace: Workspace, file: Path, *, force: bool = False) -> None:
    """Replace the graph and the models with a backup's. On any failure both stay as they were."""
    server = _local(workspace)
    with workspace.writing(), staging(workspace.home) as stage:
        _unpack(file, stage)
        if not force and holds_data(workspace):
            raise NearhireError(f"{workspace.home} holds data. Pass --force to replace it with the backup.")
        (stage / _MODELS).mkdir(exist_ok=True)
        with replacing(workspace.home / _MODELS, stage / _MODELS):
            server.load(stage)


def _unpack(file: Path, folder: Path) -> None:
    try:
        with ZipFile(file) as archive:
            archive.getinfo(DUMP)
            archive.extractall(folder)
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
