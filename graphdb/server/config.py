"""The files that Neo4j reads as it starts: its settings and its first password."""

import hashlib
import secrets
from pathlib import Path

from graphdb.server.options import ServerOptions

HOST = "127.0.0.1"
USER = "neo4j"
DATABASE = "neo4j"
DUMP = f"{DATABASE}.dump"


def write_settings(home: Path, options: ServerOptions, port: int = 0) -> None:
    settings = {
        "server.bolt.listen_address": f"{HOST}:{port}",
        "server.bolt.advertised_address": f"{HOST}:{port}",
        "server.http.enabled": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "server.memory.pagecache.size": f"{options.page_cache_mib}m",
        "db.memory.transaction.max": f"{options.heap_mib // 2}m",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "internal.dbms.dump_diagnostics": "false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",  # else a stop idles for 10 s
    }
    lines = [
        "# Rewritten by nearhire at every start.",
        *(f"{key}={value}" for key, value in settings.items()),
    ]
    (home / "conf").mkdir(exist_ok=True)
    (home / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n")


def write_initial_password(home: Path, password: str) -> None:
    """Write what `neo4j-admin dbms set-initial-password` would, with no JVM and no password in arguments.

    Neo4j reads the file when it creates its system database.
    """
    rounds, salt = 1024, secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    file = home / "data" / "dbms" / "auth.ini"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"{USER}:SHA-256,{digest.hex().upper()},{salt.hex().upper()},{rounds}:\n")
