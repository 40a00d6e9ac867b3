"""The server's process. It is found by its command line, so there is no pid file to go stale."""

import socket
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from graphdb import disk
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
    return next(iter(_javas(lambda java: _marker(home) in java.cmdline())), None)


def working_in(folder: Path) -> list[psutil.Process]:
    return _javas(lambda java: java.cwd() == str(folder))


def port_of(server: psutil.Process) -> int | None:
    """The port that it listens on. Neo4j opens it last, once the database is ready."""
    with suppress(psutil.Error):
        for connection in server.net_connections("tcp"):
            if connection.status == psutil.CONN_LISTEN:
                return connection.laddr.port
    return None


def await_port(server: psutil.Process, home: Path) -> int | None:
    """The port once the server is ready, or None if it ends instead."""
    deadline = time.monotonic() + _PATIENCE
    while not (port := port_of(server)) and _alive(server):
        if disk.is_full(home):  # it would wait for space for ever
            kill(server)
            raise disk.DiskFull(home)
        if time.monotonic() > deadline:
            raise NearhireError(
                f"Neo4j (process {server.pid}) is still not ready after {_PATIENCE} s. "
                "Run the command again to wait longer, or `nearhire db stop` to give up."
            )
        time.sleep(_POLL)
    return port


def ask_to_stop(server: psutil.Process, home: Path) -> None:
    """Returns when it has, or when waiting is of no use."""
    with suppress(psutil.NoSuchProcess):
        server.terminate()
    _await(lambda: not _alive(server) or disk.is_full(home))


def kill(java: psutil.Process) -> None:
    """Nothing that was committed is lost: Neo4j recovers from its transaction log."""
    with suppress(psutil.NoSuchProcess):
        java.kill()
    _await(lambda: not _alive(java))


def free_port(preferred: int) -> int:
    try:
        probe = socket.create_server((HOST, preferred))
    except OSError:
        probe = socket.create_server((HOST, 0))
    with probe:
        return probe.getsockname()[1]


def _javas(wanted: Callable[[psutil.Process], bool]) -> list[psutil.Process]:
    """Of this user."""
    found, user = [], psutil.Process().username()
    for candidate in psutil.process_iter():
        with suppress(psutil.Error):
            if candidate.name().startswith("java") and wanted(candidate) and candidate.username() == user:
                found.append(candidate)
    return found


def _await(done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not done() and time.monotonic() < deadline:
        time.sleep(_POLL)


def _marker(home: Path) -> str:
    return f"--home-dir={home}"


def _alive(server: psutil.Process) -> bool:
    try:
        # A killed process shows as a zombie while its last threads still hold its port and file locks.
        return server.is_running() and (server.status() != psutil.STATUS_ZOMBIE or server.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False
