"""What Community edition can do only to a stopped database: import, dump, and load a dump."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from graphdb import disk, folders
from graphdb.server import java
from graphdb.server.local import LocalServer


@contextmanager
def replacement(server: LocalServer) -> Iterator[LocalServer]:
    """A server with no database yet. If the block succeeds, the one that it has made replaces `server`'s."""
    with server.locked(), folders.staging(server.folder) as folder:
        disk.require_room(server.folder)
        draft = LocalServer(folder, server.options)
        if server.password_file.exists():
            shutil.copy(server.password_file, draft.password_file)
        try:
            yield draft
        finally:
            draft.stop()
        server.stop()
        folders.swap(server.data, draft.data)


def import_into(draft: LocalServer, arguments: Sequence[str]) -> None:
    report = f"--report-file={draft.folder / 'import.report'}"
    java.admin(draft.folder, draft.options, "import full", [report, *arguments], draft.folder)


def load_into(draft: LocalServer) -> None:
    """From the dump that lies in its folder."""
    java.admin(draft.folder, draft.options, "load", [f"--from-path={draft.folder}"], draft.folder)


def dump(server: LocalServer, folder: Path) -> None:
    """Write the database into `folder`, and leave the server stopped."""
    with server.locked(), folders.staging(server.folder) as scratch:
        server.start()  # Neo4j refuses to dump a store that has not recovered from a crash
        server.stop()
        java.admin(server.folder, server.options, "dump", [f"--to-path={folder.resolve()}"], scratch)


@contextmanager
def pausing(server: LocalServer) -> Iterator[None]:
    """Keep other commands off the server, and start it again afterwards if it is running now."""
    with server.locked():
        was_running = server.status().pid
        try:
            yield
        finally:
            if was_running:
                server.start()
