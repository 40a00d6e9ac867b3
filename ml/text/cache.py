"""Encoded texts on disk, by a hash of the encoder and the text. It may be deleted, and is if damaged."""

import hashlib
import sqlite3
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from graphdb.disk import DiskFull
from graphdb.errors import NearhireError

Encode = Callable[[list[str]], Generator[list[np.ndarray], None, None]]
"""Yields the texts' values in order, a chunk at a time."""
Take = Callable[[str, np.ndarray], None]


class TextCache:
    def __init__(self, file: Path) -> None:
        self._file = file

    def fetch(self, encoding: str, texts: Iterable[str], encode: Encode, take: Take) -> None:
        """Hand `take` each distinct text and its float16 values, flat.

        `encode` runs on those that are not yet stored. Each chunk is stored as it comes, and none is held.
        """
        texts = list(dict.fromkeys(texts))
        try:
            return self._fetch(encoding, texts, encode, take)
        except sqlite3.DatabaseError as error:
            fault = getattr(error, "sqlite_errorname", "")
            if fault.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                self._file.unlink(missing_ok=True)
                return self._fetch(encoding, texts, encode, take)
            if fault in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):  # the second is how a quota shows
                raise DiskFull(self._file) from error
            raise NearhireError(
                f"Cannot use the text cache {self._file}: {error}. It may be deleted."
            ) from error

    def _fetch(self, encoding: str, texts: list[str], encode: Encode, take: Take) -> None:
        with self._opened() as store:
            store.execute("BEGIN")
            missing = []
            for text in texts:
                key = _key(encoding, text)
                if row := store.execute("SELECT value FROM encoded WHERE key = ?", [key]).fetchone():
                    take(text, np.frombuffer(row[0], np.float16))
                else:
                    missing.append(text)
            store.commit()
            if not missing:
                return
            waiting = iter(missing)
            with closing(encode(missing)) as chunks:
                for chunk in chunks:
                    store.execute("INSERT OR IGNORE INTO encodings VALUES (?)", [encoding])
                    for values, text in zip(chunk, waiting, strict=False):
                        flat = values.astype(np.float16).ravel()
                        store.execute(
                            "REPLACE INTO encoded VALUES (?, ?)", [_key(encoding, text), flat.tobytes()]
                        )
                        take(text, flat)
                    store.commit()

    def keep_only(self, texts: Collection[str]) -> None:
        """Remove every other text's values, from the file's free pages too. Failing that, remove the file."""
        try:
            with self._opened() as store:
                encodings = [name for (name,) in store.execute("SELECT name FROM encodings")]
                kept = {_key(encoding, text) for encoding in encodings for text in texts}
                gone = [row for row in store.execute("SELECT key FROM encoded") if row[0] not in kept]
                store.executemany("DELETE FROM encoded WHERE key = ?", gone)
                store.commit()
                store.execute("VACUUM")
        except sqlite3.Error:
            for file in self._file.parent.glob(f"{self._file.name}*"):
                file.unlink()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=60)) as store, store:
            store.execute("CREATE TABLE IF NOT EXISTS encoded (key BLOB PRIMARY KEY, value BLOB)")
            store.execute("CREATE TABLE IF NOT EXISTS encodings (name TEXT PRIMARY KEY)")
            yield store


def _key(encoding: str, text: str) -> bytes:
    return hashlib.blake2b(f"{encoding}\0{text}".encode(errors="replace"), digest_size=16).digest()
