"""The server's process. It is found by its command line, so there is no pid file to go stale."""

import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from graphdb.errors import NearhireError
from graphdb.server.config import HOST

_PATIENCE = 300
"""Seconds allowed for a start or a stop, either of which may have a large checkpoint to make."""
_POLL = 0.05


def launch(command: list[str], home: Path, log: Path) -> psutil.Process:
    """Start a server that outlives this program and its terminal."""
    with log.open("wb") as output:
        child = subprocess.Popen(
            [*command, _marker(home), f"--config-dir={home / 'conf'}", "--console-mode"],
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    server = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()  # leaves no zombie if the server ends first
    return server


def find(home: Path) -> psutil.Process | None:
    for candidate in psutil.process_iter():
        with suppress(psutil.Error):
            if (
                candidate.name().startswith("java")
                and _marker(home) in candidate.cmdline()
                and candidate.username() == psutil.Process().username()
            ):
                return candidate
    return None


def port_of(server: psutil.Process) -> int | None:
    """The port that it listens on. Neo4j opens it last, once the database is ready."""
    with suppress(psutil.Error):
        for connection in server.net_connections("tcp"):
            if connection.status == psutil.CONN_LISTEN:
                return connection.laddr.port
    return None


def await_port(server: psutil.Process) -> int | None:
    """The port once the server is ready, or None if it ends instead."""
    deadline = time.monotonic() + _PATIENCE
    while not (port := port_of(server)) and _alive(server):
        if time.monotonic() > deadline:
            raise NearhireError(
                f"Neo4j (process {server.pid}) is still not ready after {_PATIENCE} s. "
                "Run the command again to wait longer, or `nearhire db stop` to give up."
            )
        time.sleep(_POLL)
    return port


def end(server: psutil.Process) -> None:
    """Ask it to stop, and in the end insist: Neo4j recovers from its transaction log."""
    for signal in (server.terminate, server.kill):
        with suppress(psutil.NoSuchProcess):
            signal()
        deadline = time.monotonic() + _PATIENCE
        while _alive(server) and time.monotonic() < deadline:
            time.sleep(_POLL)


def free_port(preferred: int) -> int:
    try:
        probe = socket.create_server((HOST, preferred))
    except OSError:
        probe = socket.create_server((HOST, 0))
    with probe:
        return probe.getsockname()[1]


def _marker(home: Path) -> str:
    return f"--home-dir={home}"


def _alive(server: psutil.Process) -> bool:
    try:
        return server.is_running() and server.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
