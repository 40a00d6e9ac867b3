"""The choices that a load takes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from graphdb.errors import NearhireError

DateOrder = Literal["dmy", "mdy"]
DocumentKind = Literal["resumes", "postings"]


@dataclass(frozen=True)
class LoadOptions:
    source: str = "default"
    """The name that each loaded record remembers, and whose records `sync` may remove."""
    sync: bool = False
    dry_run: bool = False
    skip_bad_rows: bool = False
    date_order: DateOrder | None = None
    """How to read 03/04/2026 in a column where no other date settles it."""
    encoding: str | None = None
    """Of text files that are in neither Unicode nor Windows-1252."""
    owner: str | None = None
    """The profile URL of the person whose LinkedIn archive this is, which the archive does not hold."""
    mapping: Path | None = None
    """A TOML file that says which table and column each of an export's columns is."""
    documents: DocumentKind | None = None
    """What the PDF, Word and text files are, where their names and headings do not say."""

    def __post_init__(self) -> None:
        if not self.source.strip() or ";" in self.source:
            raise NearhireError(f"'{self.source}' cannot name a source. Use a word such as ats, with no ';'.")
