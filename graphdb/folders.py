"""Changing a folder all at once or not at all, even if the process is killed. Hold a lock meanwhile."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STAGING = ".nearhire-staging-"


@contextmanager
def staging(parent: Path, owner: str = "") -> Iterator[Path]:
    """An empty, private folder in `parent`. It replaces any that a killed run of this `owner` left."""
    sweep(parent, owner)
    (folder := parent / f"{STAGING}{owner}").mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path, owner: str = "") -> None:
    """Delete the staging folders that a killed run of this `owner` left."""
    for leftover in parent.glob(f"{STAGING}{owner}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def swap(target: Path, replacement: Path) -> None:
    """Put `replacement` in `target`'s place. Call `settle` before `target` is next used."""
    if target.exists():
        target.rename(set_aside(target))
    replacement.rename(target)
    settle(target)


def settle(target: Path) -> None:
    """Finish a swap that was cut short after its second rename, and undo one that was not."""
    if (previous := set_aside(target)).exists():
        if target.exists():
            shutil.rmtree(previous)
        else:
            previous.rename(target)


def set_aside(target: Path) -> Path:
    """Where the old folder is during a swap."""
    return target.with_name(f"{target.name}.previous")
