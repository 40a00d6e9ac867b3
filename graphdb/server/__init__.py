"""A real Neo4j Community server that nearhire fetches, starts and stops by itself."""

from graphdb.server.config import DUMP, USER
from graphdb.server.local import LocalServer, Status
from graphdb.server.options import ServerOptions

__all__ = ["DUMP", "USER", "LocalServer", "ServerOptions", "Status"]
