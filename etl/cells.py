"""The kinds of cell, each read from what people type into the one spelling that the graph stores."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from etl import dates
from etl.options import LoadOptions
from graphdb.bulk.records import SEPARATOR, Type

MAX_CELL = 1_000_000
MAX_KEY = 500
"""Characters in an id or a name, which Neo4j must fit into an index."""

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff"
_AS_SPACE = r"[\x00-\x08\x0b-\x1f\xa0]"


@dataclass(frozen=True)
class Kind:
    type: Type
    read: Callable[..., pd.Series] = lambda cells, options: cells
    """From `cells` that are not blank, and `options`. A missing result is a bad cell, and "" a blank."""
    problem: str = ""


def cleaned(cells: pd.Series) -> pd.Series:
    """Trimmed, with accents composed, one kind of line break and no stray controls. Blank is missing."""
    unusual = cells.str.contains(r"[^ -~]")
    tidied = cells[unusual].str.normalize("NFC").str.replace("\r\n?", "\n", regex=True)
    cells = cells.mask(unusual, tidied.str.replace(_AS_SPACE, " ", regex=True)).str.strip(_SPACES)
    return cells.where(cells != "")


def choice(type: Type, problem: str, **spellings: str) -> Kind:
    """One of the keywords' names, each given with its other spellings."""
    meaning = {word: value for value, words in spellings.items() for word in (value, *words.split())}
    return Kind(type, lambda cells, options: cells.str.lower().map(meaning), problem)


def listed(cell: str) -> str:
    """Items are separated by `;`, unless the cell is a JSON array."""
    items = cell.split(";")
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            items = [str(item) for item in json.loads(cell) if item is not None]
    trimmed = (re.sub(_AS_SPACE, " ", item).strip(_SPACES) for item in items)
    return SEPARATOR.join(dict.fromkeys(filter(None, trimmed)))


def as_list(items: Iterable[str]) -> str:
    """The cell that `listed` reads as these items."""
    items = list(filter(None, items))
    plain = not any(";" in item or item.startswith("[") for item in items)
    return ";".join(items) if plain else json.dumps(items, ensure_ascii=False)


def _ids(cells: pd.Series, options: LoadOptions) -> pd.Series:
    """A spreadsheet saves a column of numbers as 7.0, and a long one as 1.23457E+15, which loses digits."""
    if cells.str.fullmatch(r"\d+\.0").all():
        cells = cells.str.removesuffix(".0")
    return KEY.read(cells, options).mask(cells.str.fullmatch(r"\d[.,]\d+E\+\d\d"))


_YES, _NO = "1 1.0 yes y t on", "0 0.0 no n f off"

TEXT = Kind(Type.TEXT)
KEY = Kind(
    Type.TEXT,
    lambda cells, options: cells.where(cells.str.len() <= MAX_KEY),
    f"longer than {MAX_KEY} characters. Shorten it.",
)
ID = Kind(
    Type.TEXT,
    _ids,
    f"rounded by a spreadsheet, or longer than {MAX_KEY} characters. Shorten it, or export ids as text.",
)
LIST = Kind(Type.LIST, lambda cells, options: cells.map(listed))
FLAG = choice(
    Type.BOOLEAN, "neither true nor false. Write one of the two, or leave it blank.", true=_YES, false=_NO
)
LABEL = choice(
    Type.BOOLEAN,
    "not a label. Write 1 for applied or interested, and 0 for declined.",
    true=f"{_YES} applied interested",
    false=f"{_NO} declined",
)
STATUS = choice(
    Type.TEXT,
    "not a status. Write open or closed.",
    open="active live published",
    closed="filled cancelled canceled expired archived",
)
DATE = Kind(Type.DATE, lambda cells, options: dates.read(cells, options.date_order, "D"), dates.PROBLEM)
MOMENT = Kind(Type.DATETIME, lambda cells, options: dates.read(cells, options.date_order, "s"), dates.PROBLEM)
