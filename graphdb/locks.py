"""Taking turns on one machine. The system drops a file lock when its holder is killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from graphdb.errors import BusyError
from graphdb.progress import step


class Lock:
    """Between threads as well as processes. The thread that holds it may take it again."""

    def __init__(self, file: Path, waiting: str) -> None:
        self._lock, self._folder, self._waiting = FileLock(file), file.parent, waiting

    @property
    def is_mine(self) -> bool:
        return self._lock.is_locked

    @property
    def is_free(self) -> bool:
        try:
            with self._lock.acquire(blocking=False):
                return True
        except Timeout:
            return False

    @contextmanager
    def held(self, wait: float | None = None) -> Iterator[None]:
        """Wait for it, by default for ever."""
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            with step(self._waiting):
                try:
                    self._lock.acquire(timeout=-1 if wait is None else wait)
                except Timeout:
                    raise BusyError(f"Another command is working on {self._folder}.") from None
        try:
            yield
        finally:
            self._lock.release()
