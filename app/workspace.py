"""One home folder, its settings and its database: what every workflow starts from."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from app.settings import Settings, default_home, read_settings
from graphdb.connection import Address, Graph
from graphdb.errors import BusyError
from graphdb.lease import Lease, held
from graphdb.migrations import migrate
from graphdb.progress import step
from graphdb.server import LocalServer


class Workspace:
    def __init__(self, home: Path | None = None, settings: Settings | None = None) -> None:
        self.home = (home or default_home()).expanduser().resolve()
        self.settings = settings or read_settings(self.home)
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.cache = self.home / "cache"
        """Holds only what can be worked out again from the graph."""
        self._writer = FileLock(self.home / "writer.lock")

    @cached_property
    def server(self) -> LocalServer | None:
        """The local server, running or not. None when the user has named their own."""
        return None if self.settings.neo4j_uri else LocalServer(self.home / "neo4j", self.settings.server)

    @cached_property
    def graph(self) -> Graph:
        """The connection. First use starts the local server, and migrates a graph of an older format."""
        graph = Graph(self._address())
        try:
            migrate(graph, self.home)
        except BaseException:
            graph.close()
            raise
        return graph

    def close(self) -> None:
        """Drop the connection, if there is one. The server runs on."""
        if graph := vars(self).pop("graph", None):
            graph.close()

    def revive(self) -> None:
        """For a process that outlives the local server: start it again, and follow it to a new port."""
        graph = vars(self).get("graph")
        if self.server and graph and not graph.answers() and self.server.start() != graph.address:
            self.graph = Graph(self.server.start())
            graph.close()

    @contextmanager
    def writing(self, wait: float | None = None) -> Iterator[None]:
        """Wait for any other load or training of this home to end, and hold later ones off."""
        try:
            self._writer.acquire(blocking=False)
        except Timeout:
            with step("Waiting for another load or training to finish"):
                try:
                    self._writer.acquire(timeout=-1 if wait is None else wait)
                except Timeout:
                    raise BusyError(f"Another command is working on {self.home}.") from None
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def publishing(self, wait: float | None = None) -> Iterator[Lease]:
        """`writing`, and also take turns with other homes and machines that use the same graph."""
        with self.writing(wait), held(self.graph, f"{socket.gethostname()}:{self.home}", wait) as lease:
            yield lease

    def _address(self) -> Address:
        if self.server:
            return self.server.start()
        settings = self.settings
        password = settings.neo4j_password.get_secret_value()
        return Address(str(settings.neo4j_uri), settings.neo4j_user, password, settings.neo4j_database)
