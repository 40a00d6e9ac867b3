"""The tools and technologies in O*NET's database, from its text download."""

import re
from collections.abc import Iterator

import pandas as pd

from etl import formats
from etl.cells import as_list, cleaned
from etl.limits import File
from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.sources.table_files import text_of
from etl.tables import SKILLS

_FILE, _SIGN = "Technology Skills.txt", "Occupation Data.txt"


def takes(path: File) -> bool:
    if path.is_dir():
        return (path / _FILE).exists() and (path / _SIGN).exists()
    return path.name.lower() == _FILE.lower()


def sheets(path: File, options: LoadOptions, report: Report) -> Iterator[Sheet]:
    """These are product names, and many, such as Canvas, are ordinary words but for their capital."""
    file = path / _FILE if path.is_dir() else path
    rows = formats.named_columns(text_of(file, options, report), ("Example", "Commodity Title"), file.name)
    rows = rows.apply(cleaned).dropna(subset="Example").drop_duplicates("Example")
    names = [_names(example) for example in rows["Example"]]
    skills = {
        "name": [name for name, *_ in names],
        "aliases": [as_list(aliases) for _, *aliases in names],
        "description": rows["Commodity Title"],
        "exact_case": "true",
    }
    yield Sheet(SKILLS, str(file), pd.DataFrame(skills, rows.index, dtype="str"))


def _names(example: str) -> list[str]:
    """`Structured query language SQL` is two names."""
    name, _, last = example.rpartition(" ")
    initials = "".join(word[0] for word in re.findall(r"\w+", name)).upper()
    return [name, last] if len(last) > 2 and last == initials else [example]
