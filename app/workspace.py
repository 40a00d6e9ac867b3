"""One home folder, its settings and its database: what every workflow starts from."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from app.settings import Settings, default_home, read_settings
from graphdb import disk, folders, loads, revision
from graphdb.connection import Address, Graph
from graphdb.lease import Lease, held
from graphdb.locks import Lock
from graphdb.migrations import migrate
from graphdb.server import LocalServer

_SCRATCH = "files"


class Workspace:
    def __init__(self, home: Path | None = None, settings: Settings | None = None) -> None:
        self.home = (home or default_home()).expanduser().resolve()
        self.settings = settings or read_settings(self.home)
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.cache = self.home / "cache"
        """Holds only what can be worked out again from the graph."""
        self.place = f"{socket.gethostname()}:{self.home}"
        """What other machines know this home by."""
        self._writer = Lock(self.home / "writer.lock", "Waiting for another load or training to finish")
        self._leases: dict[threading.Thread, Lease] = {}

    @cached_property
    def server(self) -> LocalServer | None:
        """The local server, running or not. None when the user has named their own."""
        return None if self.settings.neo4j_uri else LocalServer(self.home / "neo4j", self.settings.server)

    @property
    def is_new(self) -> bool:
        """Whether the local server has no database yet. Asking starts nothing."""
        return bool(self.server and self.server.is_new)

    @cached_property
    def graph(self) -> Graph:
        """The connection. First use starts the local server, and migrates a graph of an older format.

        It also warns a reader of any unfinished load. A writer deals with those itself.
        """
        graph = Graph(self.address())
        try:
            migrate(graph, self.home)
            for load in [] if self._writer.is_mine else self.unfinished_loads(graph):
                logging.getLogger("nearhire").warning("Warning: %s", load)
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

    def unfinished_loads(self, graph: Graph) -> list[loads.Load]:
        """The lease of a killed load takes a while to run out, but in its own home the lock tells at once."""
        return [
            replace(load, running=False) if load.place == self.place and self._writer.is_free else load
            for load in loads.unfinished(graph)
        ]

    @contextmanager
    def writing(self, wait: float | None = None) -> Iterator[None]:
        """Wait for any other load or training of this home to end, and hold later ones off."""
        nested = self._writer.is_mine
        with disk.explained(self.home), self._writer.held(wait):
            if not nested:
                folders.sweep(self.home, _SCRATCH)
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """`writing`, with a private folder for personal data. After a kill, the next writer deletes it."""
        with self.writing(), folders.staging(self.home, _SCRATCH) as folder:
            yield folder

    @contextmanager
    def publishing(self, wait: float | None = None) -> Iterator[Lease]:
        """`writing`, and also take turns with other homes and machines that use the same graph."""
        if (thread := threading.current_thread()) in self._leases:
            yield self._leases[thread]
            return
        with self.writing(wait):
            revision.current(self.graph)  # refuses a graph that a newer release has migrated meanwhile
            with held(self.graph, self.place, wait) as self._leases[thread]:
                try:
                    yield self._leases[thread]
                finally:
                    del self._leases[thread]

    def address(self) -> Address:
        """Starts the local server."""
        if self.server:
            return self.server.start()
        settings = self.settings
        password = settings.neo4j_password.get_secret_value()
        return Address(str(settings.neo4j_uri), settings.neo4j_user, password, settings.neo4j_database)
