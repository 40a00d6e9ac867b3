"""The life of one local server: start, stop, first import, dump and load."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from graphdb.connection import Address, Graph
from graphdb.errors import NearhireError
from graphdb.folders import replacing, staging
from graphdb.progress import step
from graphdb.server import config, java, process
from graphdb.server.options import ServerOptions


@dataclass(frozen=True)
class Status:
    pid: int | None
    """None when the server is stopped."""
    uri: str | None
    """None until it is ready."""


class LocalServer:
    """The server whose data is in `folder`. Any number of threads and processes may use it at once."""

    def __init__(self, folder: Path, options: ServerOptions | None = None) -> None:
        self.folder = folder.resolve()
        self.options = options or ServerOptions()
        self.password_file = self.folder / "password"
        self._data = self.folder / "data"
        self._lock = FileLock(self.folder / "server.lock")

    @property
    def is_new(self) -> bool:
        """True until the first start or import has made a database."""
        return not (self._data / "databases" / config.DATABASE).exists()

    def status(self) -> Status:
        server = process.find(self.folder)
        port = server and process.port_of(server)
        return Status(server.pid if server else None, _uri(port) if port else None)

    def start(self) -> Address:
        """Start the server unless it is running, and wait until it is ready."""
        with self._locked():
            if not self.password_file.exists():
                self._reset_password()
            server = process.find(self.folder)
            port = (server and process.await_port(server)) or self._launch()
            return Address(_uri(port), config.USER, self._password(), config.DATABASE)

    def stop(self) -> None:
        with self._locked():
            if server := process.find(self.folder):
                with step("Stopping Neo4j"):
                    process.end(server)

    def node_count(self) -> int:
        with closing(Graph(self.start())) as graph:
            return graph.read("MATCH (n) RETURN count(n) AS nodes")[0]["nodes"]

    def import_database(self, arguments: Sequence[str]) -> None:
        """Make the first database with `neo4j-admin database import full`. If that fails, nothing changes."""
        with self._locked(), staging(self.folder) as stage:
            if not self.is_new:
                raise NearhireError("Another command has just created the database. Run this one again.")
            self.stop()
            report = f"--report-file={stage / 'import.report'}"
            java.admin(stage, self.options, "import full", [report, *arguments])
            shutil.rmtree(self._data, ignore_errors=True)
            (stage / "data").rename(self._data)

    def dump(self, folder: Path) -> None:
        """Write the database into `folder`. Community edition has to be stopped meanwhile."""
        with self._locked():
            was_running = self.status().pid is not None
            self.start()  # Neo4j refuses to dump a store that has not recovered from a crash
            self.stop()
            try:
                with step("Dumping the graph"):
                    java.admin(self.folder, self.options, "dump", [f"--to-path={folder}"])
            finally:
                if was_running:
                    self.start()

    def load(self, folder: Path) -> None:
        """Replace the database with the dump in `folder`. The old one stays until the new one answers."""
        with self._locked(), staging(self.folder) as stage:
            with step("Unpacking the graph"):
                java.admin(stage, self.options, "load", [f"--from-path={folder}"])
            self.stop()
            with replacing(self._data, stage / "data"):
                try:
                    self.node_count()
                except BaseException:
                    self.stop()
                    raise

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            with step("Waiting for another command that is working on Neo4j"):
                self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def _launch(self) -> int:
        command = java.command(self.options, java.SERVER)
        config.write_initial_password(self.folder, self._password())
        log, last_port = self.folder / "console.log", self.folder / "port"
        remembered = last_port.read_text() if last_port.exists() else ""
        port = process.free_port(int(remembered) if remembered.isdecimal() else 0)
        with step("Starting Neo4j"):
            while True:
                last_port.write_text(str(port))
                config.write_settings(self.folder, self.options, port)
                if process.await_port(process.launch(command, self.folder, log)):
                    return port
                if (other := process.free_port(port)) == port:
                    raise NearhireError(
                        "Neo4j did not start. Check NEARHIRE_SERVER__MEMORY and NEARHIRE_SERVER__JAVA if you "
                        f"set them. From {log}:\n{java.gist(log.read_bytes())}"
                    )
                port = other  # another program took the port while Java was loading

    def _password(self) -> str:
        return self.password_file.read_text().strip()

    def _reset_password(self) -> None:
        """Drop the system database, which holds the old password and nothing of the graph."""
        self.stop()
        for part in ("databases", "transactions"):
            shutil.rmtree(self._data / part / "system", ignore_errors=True)
        draft = self.password_file.with_suffix(".part")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(24))
        draft.replace(self.password_file)


def _uri(port: int) -> str:
    return f"bolt://{config.HOST}:{port}"
