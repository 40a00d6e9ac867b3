"""Encoded texts on disk, by a hash of the encoder and the text. It may be deleted, and is if damaged."""

import hashlib
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from graphdb.disk import DiskFull
from graphdb.errors import NearhireError

Encode = Callable[[list[str]], Iterable[tuple[str, np.ndarray]]]


class TextCache:
    def __init__(self, file: Path) -> None:
        self._file = file

    def fetch(self, encoding: str, texts: Sequence[str], encode: Encode) -> list[np.ndarray]:
        """Each text's float16 values, flat. `encode` runs on the distinct texts that are not yet stored."""
        try:
            return self._fetch(encoding, texts, encode)
        except sqlite3.DatabaseError as error:
            fault = getattr(error, "sqlite_errorname", "")
            if fault.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                self._file.unlink(missing_ok=True)
                return self._fetch(encoding, texts, encode)
            if fault in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):  # the second is how a quota shows
                raise DiskFull(self._file) from error
            raise NearhireError(
                f"Cannot use the text cache {self._file}: {error}. It may be deleted."
            ) from error

    def _fetch(self, encoding: str, texts: Sequence[str], encode: Encode) -> list[np.ndarray]:
        keys = {text: _key(encoding, text) for text in dict.fromkeys(texts)}
        with self._opened() as store:
            store.execute("BEGIN")
            found = {
                text: row[0]
                for text, key in keys.items()
                if (row := store.execute("SELECT value FROM encoded WHERE key = ?", [key]).fetchone())
            }
            store.commit()
            if missing := [text for text in keys if text not in found]:
                new = {text: values.astype(np.float16).tobytes() for text, values in encode(missing)}
                store.executemany("REPLACE INTO encoded VALUES (?, ?)", ((keys[t], new[t]) for t in new))
                store.execute("INSERT OR IGNORE INTO encodings VALUES (?)", [encoding])
                found |= new
        return [np.frombuffer(found[text], np.float16) for text in texts]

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
