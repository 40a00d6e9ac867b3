"""A full disk. Neo4j can neither start nor stop on one, and serves no reads once a write has failed.

So writes are refused shortly before that, and a reserve is kept that is given up when others fill the disk.
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphdb.errors import NearhireError

_MIB = 2**20
_TO_RUN, _RESERVE, _TO_WRITE = _MIB, 16 * _MIB, 32 * _MIB
"""The last is the largest, so that a reserve which was given up is left to reading."""


class DiskFull(NearhireError):
    def __init__(self, place: Path) -> None:
        super().__init__(
            f"The disk that holds {place} is full. Nothing stored is lost. "
            "Free some space, and run this again."
        )


def is_full(folder: Path) -> bool:
    return _free(folder) < _TO_RUN


def require_room(folder: Path) -> None:
    if _free(folder) < _TO_WRITE:
        raise DiskFull(folder)


def tend_reserve(file: Path) -> None:
    """Give the reserve up if the disk is nearly full, and take it again once there is plenty."""
    free = _free(file.parent)
    if free < _RESERVE:
        file.unlink(missing_ok=True)
    elif free > 2 * _TO_WRITE and not (file.exists() and file.stat().st_size == _RESERVE):
        file.write_bytes(os.urandom(_MIB) * (_RESERVE // _MIB))  # a file system may compress zeros away


@contextmanager
def explained(place: Path) -> Iterator[None]:
    """For a block that writes files at `place`."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFull(place) from error
        raise


def _free(folder: Path) -> int:
    return shutil.disk_usage(folder).free
