"""A connection to one Neo4j database, whose failures read as messages."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, ClientError, ConfigurationError, DriverError, Neo4jError

from graphdb import disk
from graphdb.errors import HaltedError, NearhireError

Row = dict[str, Any]
T = TypeVar("T")

_HALTED = re.compile(r"TransactionLogError|DatabaseUnavailable|TransactionCommitFailed|needs to be restarted")


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    """None selects the server's default database."""
    folder: Path | None = None
    """Where the local server keeps its data. None for the user's own."""


class Batch(list):
    """A long parameter. The driver spells each one out for a debug log, even when that is off."""

    def __repr__(self) -> str:
        return f"<{len(self):,} items>"


class Graph:
    """Safe to share between threads. `read` and `write` each run one transaction, retried on a deadlock."""

    def __init__(self, address: Address) -> None:
        self.address = address
        with self._explained():
            try:
                self._driver = _connected(address)
            except ValueError as error:
                raise ConfigurationError from error

    def read(self, cypher: str, /, **parameters: Any) -> list[Row]:
        with self.session() as session:
            return session.execute_read(_rows, cypher, parameters)

    def write(self, cypher: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: _rows(transaction, cypher, parameters))

    def transact(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        if self.address.folder:
            disk.require_room(self.address.folder)
        with self.session() as session:
            return session.execute_write(work)

    @contextmanager
    def session(self, **config: Any) -> Iterator[neo4j.Session]:
        with self._explained(), self._driver.session(database=self.address.database, **config) as session:
            yield session

    def ping(self) -> None:
        """Fails at once, where `read` would retry for half a minute."""
        with self.session() as session:
            session.run("RETURN 1").consume()

    def answers(self) -> bool:
        try:
            self.ping()
        except NearhireError:
            return False
        return True

    def is_empty(self) -> bool:
        return not self.read("MATCH (n) RETURN 1 LIMIT 1")

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri, folder = self.address.uri, self.address.folder
        try:
            yield
        except AuthError as error:
            remedy = (
                f"Delete {folder / 'password'} to get a new one. The graph stays."
                if folder
                else "Check NEARHIRE_NEO4J_USER and NEARHIRE_NEO4J_PASSWORD."
            )
            raise NearhireError(
                f"Neo4j at {uri} refused the password of user '{self.address.user}'. {remedy}"
            ) from error
        except Neo4jError as error:
            if not isinstance(error, ClientError) and _HALTED.search(f"{error.code} {error.message}"):
                look = f"see {folder / 'logs'}" if folder else "see its logs, then restart it"
                raise HaltedError(
                    f"Neo4j at {uri} has stopped serving the database, as it does when its disk is full. "
                    f"Free some space or {look}, and run this again."
                ) from error
            raise NearhireError(f"Neo4j says: {error.message}") from error
        except ConfigurationError as error:
            raise NearhireError(f"'{uri}' is not a Neo4j address such as bolt://localhost:7687.") from error
        except DriverError as error:
            remedy = (
                "Run this again, which starts it."
                if folder
                else "Check that it is running and that the address is right."
            )
            raise NearhireError(f"Cannot reach Neo4j at {uri}. {remedy}") from error


def _connected(address: Address) -> neo4j.Driver:
    if address.uri.lower().startswith("http"):  # Neo4j Browser's address, which newer drivers would try
        raise ValueError(address.uri)
    driver = neo4j.GraphDatabase.driver(
        address.uri,
        auth=(address.user, address.password),
        telemetry_disabled=True,
        notifications_min_severity="OFF",
        liveness_check_timeout=0,  # so that the first query after a server restart works
    )
    try:
        driver.verify_connectivity()
    except BaseException:
        driver.close()
        raise
    return driver


def _rows(transaction: neo4j.ManagedTransaction, cypher: str, parameters: Row) -> list[Row]:
    # Record.data() would walk every element of every list, which dominates a bulk read.
    return [dict(record.items()) for record in transaction.run(cypher, parameters)]
