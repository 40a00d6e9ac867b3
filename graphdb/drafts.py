"""Writing a file all at once or not at all, so that no reader ever finds half of it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphdb import disk
from graphdb.errors import NearhireError


@contextmanager
def replacing(file: Path, *, private: bool = False) -> Iterator[Path]:
    """An empty draft, which takes `file`'s place if the block ends well. Missing folders are made.

    Only its owner can read a `private` file. A kill leaves a `.nearhire-*` file beside it.
    """
    if file.exists() and not file.is_file():
        raise NearhireError(f"{file} is not a plain file, so it cannot be replaced. Name another.")
    with disk.explained(file):
        file = file.resolve()  # a link stays one
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(f".nearhire-{secrets.token_hex(8)}")
        draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
        try:
            yield draft
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
