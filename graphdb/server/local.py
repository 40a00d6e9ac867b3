"""The life of one local server: start, stop, and mending what a kill or a full disk has left."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from graphdb import disk, drafts, folders
from graphdb.connection import Address, Graph
from graphdb.errors import HaltedError, NearhireError
from graphdb.locks import Lock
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
        self.data = self.folder / "data"
        self._first_start = self.data / "first-start"
        """Exists while the system database may be half made."""
        self._lock = Lock(self.folder / "server.lock", "Waiting for another command that is working on Neo4j")

    @property
    def is_new(self) -> bool:
        """True until the first start or import has made a database."""
        places = self.data, folders.set_aside(self.data)
        return not any((data / "databases" / config.DATABASE).exists() for data in places)

    def status(self) -> Status:
        server = process.find(self.folder)
        port = server and process.port_of(server)
        return Status(server.pid if server else None, _uri(port) if port else None)

    def address(self, uri: str) -> Address:
        return Address(uri, config.USER, self._password(), config.DATABASE, self.folder)

    def start(self) -> Address:
        """Start the server unless it is running, and wait until it is ready. One that has halted restarts."""
        with self.locked():
            if not self.password_file.exists():
                self._reset_password()
            server = process.find(self.folder)
            port = server and process.await_port(server, self.folder)
            if server and port and self._has_halted(port):
                process.kill(server)  # it cannot make the checkpoint that a stop waits for
                port = None
            port = port or self._launch()
            self._first_start.unlink(missing_ok=True)
            return self.address(_uri(port))

    def stop(self) -> None:
        with self.locked():
            if server := process.find(self.folder):
                with step("Stopping Neo4j"):
                    port = process.port_of(server)
                    if not (port and self._has_halted(port)):
                        process.ask_to_stop(server, self.folder)
                    process.kill(server)

    @contextmanager
    def locked(self) -> Iterator[None]:
        nested = self._lock.is_mine
        with disk.explained(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock.held():
            if not nested:
                self._tidy()
            yield

    def _tidy(self) -> None:
        """Whoever staged anything held the lock, and so was killed. Its Java may be running still."""
        for leftover in self.folder.glob(f"{folders.STAGING}*"):
            for orphan in process.working_in(leftover):
                process.kill(orphan)
            shutil.rmtree(leftover, ignore_errors=True)
        folders.settle(self.data)
        disk.tend_reserve(self.folder / "reserve")

    def _launch(self) -> int:
        command = java.command(self.options, java.SERVER)
        log, last_port = self.folder / "console.log", self.folder / "port"
        remembered = last_port.read_text() if last_port.exists() else ""
        port = process.free_port(int(remembered) if remembered.isdecimal() else 0)
        with step("Starting Neo4j"), disk.explained(self.folder):
            config.write_initial_password(self.folder, self._password())
            if self._first_start.exists() or not (self.data / "databases" / "system").exists():
                self._drop_system_database()
            while True:
                last_port.write_text(str(port))
                config.write_settings(self.folder, self.options, port)
                if process.await_port(process.launch(command, self.folder, log), self.folder):
                    return port
                if (other := process.free_port(port)) == port:
                    raise NearhireError(
                        "Neo4j did not start. Check NEARHIRE_SERVER__MEMORY and NEARHIRE_SERVER__JAVA if you "
                        f"set them. From {log}:\n{java.gist(log.read_bytes())}"
                    )
                port = other  # another program took the port while Java was loading

    def _has_halted(self, port: int) -> bool:
        try:
            with closing(Graph(self.address(_uri(port)))) as graph:
                graph.ping()
        except (NearhireError, OSError) as error:
            return isinstance(error, HaltedError)
        return False

    def _password(self) -> str:
        return self.password_file.read_text().strip()

    def _reset_password(self) -> None:
        self.stop()
        self._drop_system_database()
        with drafts.replacing(self.password_file, private=True) as draft:
            draft.write_text(secrets.token_hex(24))

    def _drop_system_database(self) -> None:
        """It holds the password, and nothing of the graph. Neo4j makes it again."""
        self.data.mkdir(exist_ok=True)
        self._first_start.touch()
        for part in ("databases", "transactions"):
            shutil.rmtree(self.data / part / "system", ignore_errors=True)


def _uri(port: int) -> str:
    return f"bolt://{config.HOST}:{port}"
