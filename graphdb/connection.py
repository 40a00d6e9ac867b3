"""A connection to one Neo4j database, whose failures read as messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from graphdb.errors import NearhireError

Row = dict[str, Any]


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    """None selects the server's default database."""


class Graph:
    """Safe to share between threads. `read` and `write` each run one transaction, retried on a deadlock."""

    def __init__(self, address: Address) -> None:
        self.address = address
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                liveness_check_timeout=0,  # so that the first query after a server restart works
            )
            try:
                self._driver.verify_connectivity()
            except BaseException:
                self._driver.close()
                raise

    def read(self, cypher: str, /, **parameters: Any) -> list[Row]:
        with self.session() as session:
            return session.execute_read(_rows, cypher, parameters)

    def write(self, cypher: str, /, **parameters: Any) -> list[Row]:
        with self.session() as session:
            return session.execute_write(_rows, cypher, parameters)

    @contextmanager
    def session(self, **config: Any) -> Iterator[neo4j.Session]:
        with self._explained(), self._driver.session(database=self.address.database, **config) as session:
            yield session

    def answers(self) -> bool:
        """At once, where `read` would retry for half a minute."""
        try:
            self._driver.verify_connectivity()
        except (DriverError, Neo4jError):
            return False
        return True

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except AuthError as error:
            raise NearhireError(
                f"Neo4j at {uri} refused the password of user '{self.address.user}'. "
                "Check NEARHIRE_NEO4J_USER and NEARHIRE_NEO4J_PASSWORD."
            ) from error
        except Neo4jError as error:
            raise NearhireError(f"Neo4j says: {error.message}") from error
        except ConfigurationError as error:
            raise NearhireError(f"'{uri}' is not a Neo4j address such as bolt://localhost:7687.") from error
        except DriverError as error:
            raise NearhireError(
                f"Cannot reach Neo4j at {uri}. Check that it is running and that the address is right."
            ) from error


def _rows(transaction: neo4j.ManagedTransaction, cypher: str, parameters: Row) -> list[Row]:
    # Record.data() would walk every element of every list, which dominates a bulk read.
    return [dict(record.items()) for record in transaction.run(cypher, parameters)]
