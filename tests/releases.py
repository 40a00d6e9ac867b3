"""A later release of Neo4j, for `pytest --neo4j VERSION`.

The tests empty their server again and again. So they take a version and start it themselves, in a temporary
folder, and there is no way to give them an address.
"""

import os
from pathlib import Path

from graphdb.server import LocalServer, config, java, pin, process

_SERVER = "org.neo4j.server.Neo4jCommunity"
_PARQUET_IMPORT = "blue.strategic.parquet"
"""Only the offline importer uses it."""


def jars_of(version: str, repository: Path) -> list[Path]:
    return pin.resolve(version, repository, without=(_PARQUET_IMPORT,))


class LaterRelease(LocalServer):
    """It speaks Cypher 25 by default, as a new installation does."""

    def __init__(self, folder: Path, jars: list[Path]) -> None:
        super().__init__(folder)
        self._classpath = os.pathsep.join(map(str, jars))

    def _launch(self) -> int:
        port, log = process.free_port(0), self.folder / "console.log"
        config.write_initial_password(self.folder, self._password())
        config.write_settings(self.folder, self.options, port)
        with (self.folder / "conf" / "neo4j.conf").open("a") as settings:
            settings.write("db.query.default_language=CYPHER_25\n")
        command = java.command(self.options, _SERVER)
        command[command.index("-cp") + 1] = self._classpath
        ready = process.await_port(process.launch(command, self.folder, log), self.folder)
        assert ready, java.gist(log.read_bytes())
        return port
