"""Changing a folder all at once or not at all: build the new one beside it, then swap."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_PREFIX = ".nearhire-staging-"


@contextmanager
def staging(parent: Path) -> Iterator[Path]:
    """A private scratch folder on `parent`'s file system. Hold a lock: it clears what a killed run left."""
    for leftover in parent.glob(f"{_PREFIX}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with TemporaryDirectory(prefix=_PREFIX, dir=parent) as folder:
        yield Path(folder)


@contextmanager
def replacing(target: Path, replacement: Path) -> Iterator[None]:
    """Put `replacement` in `target`'s place. The old folder is deleted only once the block has succeeded."""
    previous = target.with_name(f"{target.name}.previous-{secrets.token_hex(4)}")
    if target.exists():
        target.rename(previous)
    try:
        replacement.rename(target)
        yield
    except BaseException:
        if target.exists():
            target.rename(replacement)
        if previous.exists():
            previous.rename(target)
        raise
    shutil.rmtree(previous, ignore_errors=True)
