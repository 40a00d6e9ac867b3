"""Files on disk or in an archive, and how much of them a load reads. A limit is checked before the work."""

import zipfile
from pathlib import Path, PurePosixPath
from typing import IO

File = Path | zipfile.Path
"""A file or folder, on disk or in an archive. An archive is read where it is, and never unpacked."""

MEGABYTE = 2**20
TABLE_BYTES = 2_000 * MEGABYTE
DOCUMENT_BYTES = 50 * MEGABYTE
UNPACKED_BYTES = 4_000 * MEGABYTE
ARCHIVE_FILES = 100_000
FOLDER_DEPTH = 20
PAGES = 200


class Exceeded(ValueError):
    """The message names the limit and the remedy."""


def read(file: File, limit: int = TABLE_BYTES) -> bytes:
    size = file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
    within(size, limit, "it is")
    return file.read_bytes()


def start_of(file: File) -> str:
    """Enough of the ASCII in a file to tell what it is."""
    with file.open("rb") as opened:
        return opened.read(4096).decode("latin-1").replace("\0", "")


def children(folder: File) -> list[File]:
    """Without hidden files, Office's locks and what macOS adds to an archive."""
    shown = (child for child in folder.iterdir() if not child.name.startswith((".", "~$", "__MACOSX")))
    return sorted(shown, key=lambda child: child.name)


def archive(file: Path | IO[bytes], limit: int = UNPACKED_BYTES) -> zipfile.ZipFile:
    """A zip file, which .xlsx and .docx are too. Reading a member never gives more than its declared size."""
    opened = zipfile.ZipFile(file)
    members = opened.infolist()
    if len(members) > ARCHIVE_FILES:
        raise Exceeded(f"it holds over {ARCHIVE_FILES:,} files. Split it")
    within(sum(member.file_size for member in members), limit, "it unpacks to")
    for member in members:
        if member.flag_bits & 1:
            raise ValueError("it has a password. Save it without one")
        if member.filename.startswith("/") or ".." in PurePosixPath(member.filename).parts:
            raise ValueError(f"'{member.filename}' in it points outside the archive. Pack the files again")
    return opened


def within(size: int, limit: int, verb: str) -> None:
    if size > limit:
        raise Exceeded(
            f"{verb} {size / MEGABYTE:,.0f} MB, and the limit is {limit // MEGABYTE:,} MB. Split or shrink it"
        )
