"""The skills in ESCO's CSV download: the whole folder, or one of its files."""

import re
from collections.abc import Iterator

from etl import formats, limits, names
from etl.cells import as_list
from etl.headers import squeezed
from etl.limits import File
from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.sources.table_files import text_of
from etl.tables import SKILLS

_HEADERS = {
    "name": "preferredLabel",
    "aliases": "altLabels",
    "description": "description",
    "esco_uri": "conceptUri",
}


def takes(path: File) -> bool:
    files = _tables(path)
    return all(re.search(r"_[a-z]{2}$", file.stem) for file in files) and any(map(_has_skills, files))


def sheets(path: File, options: LoadOptions, report: Report) -> Iterator[Sheet]:
    for file in filter(_has_skills, _tables(path)):
        rows = formats.named_columns(text_of(file, options, report), tuple(_HEADERS.values()), file.name)
        rows = rows.set_axis(list(_HEADERS), axis=1)
        yield Sheet(
            SKILLS, str(file), rows.assign(aliases=rows["aliases"].fillna("").map(_aliases)), _HEADERS
        )


def _tables(path: File) -> list[File]:
    files = limits.children(path) if path.is_dir() else [path]
    return [file for file in files if file.suffix.lower() == ".csv"]


def _has_skills(file: File) -> bool:
    """A table of skills, and not of their groups or relations."""
    start = squeezed(limits.start_of(file))
    return all(sign in start for sign in ("preferredlabel", "skilltype", "knowledgeskillcompetence"))


def _aliases(labels: str) -> str:
    """ESCO lists some tools as labels of a broader skill, which must not swallow them."""
    return as_list(label for label in re.split(r"\n| \| ", labels) if not names.is_built_in(label))
