"""Résumés and postings, a file each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from etl import contacts, formats, limits
from etl.documents import job_posting, json_resume, labels, posting, resume, text
from etl.headers import plain
from etl.limits import File
from etl.options import DocumentKind, LoadOptions
from etl.report import Fault, Report
from etl.sheet import Record, Sheet
from etl.tables import ENTITIES, JOBS, TABLES, Table

_JSON = (".json", ".jsonld")
_DOCUMENTS = "The documents"
_NAMED: dict[DocumentKind, re.Pattern[str]] = {
    "resumes": re.compile(r"(^|_)(cvs?|r[eé]sum[eé]s?|candidates|applicants)(_|\d|$)"),
    "postings": re.compile(r"^(jobs?|jds?)(_|\d|$)|(^|_)(postings?|vacanc(y|ies)|openings)(_|$)"),
}


def takes(path: File) -> bool:
    return path.is_file() and path.suffix.lower() in (*text.SUFFIXES, *text.UNSUPPORTED, *_JSON)


def sheets(path: File, options: LoadOptions, report: Report) -> Iterator[Sheet]:
    """A file that cannot be read is a fault, so that one scan need not hold up a thousand résumés."""
    try:
        found = records_in(path, options)
    except ValueError as error:
        report.faults.append(Fault(str(path), None, "", "", f"{str(error).rstrip('.')}."))
        return
    if not found:
        hint = "" if path.suffix.lower() in _JSON else " If it is, pass --documents resumes or postings."
        report.notes.append(f"{path}: ignored, as it does not look like a résumé or a posting.{hint}")
    for table, records in found.items():
        if records:
            yield replace(Sheet.of(table, str(path), records), origin=_DOCUMENTS)


def pooled(sheets: Sequence[Sheet], report: Report) -> list[Sheet]:
    """With one sheet a table for all documents, since checking costs more for a sheet than for a row."""
    result = [sheet for sheet in sheets if sheet.origin != _DOCUMENTS]
    for table in TABLES:
        if parts := [sheet.cells for sheet in sheets if sheet.origin == _DOCUMENTS and sheet.table is table]:
            cells = pd.concat(parts).astype("str")
            if table in ENTITIES:
                replaced = cells["id"].duplicated(keep="last").to_numpy()
                for file, id in cells.loc[replaced, "id"].items():
                    report.notes.append(f"{file}: a later file is also about '{id}', and replaces its text.")
                cells = cells[~replaced]
            result.append(Sheet(table, _DOCUMENTS, cells))
    return result


def records_in(path: File, options: LoadOptions) -> Mapping[Table, Sequence[Record]]:
    suffix, id = path.suffix.lower(), contacts.slug(path.stem) or path.stem
    if suffix in (*_JSON, *text.WEB_PAGES):
        markup, _ = formats.decode(limits.read(path, limits.DOCUMENT_BYTES), options.encoding)
        data = formats.json_value(markup) if suffix in _JSON else job_posting.embedded(markup)
        if (found := json_resume.read(data) or job_posting.read(data, id)) or suffix in _JSON:
            return found
    if plain(path.stem) in ("readme", "read_me", "license", "licence"):
        return {}
    content = text.read(path, options.encoding)
    match options.documents or _kind(path, content):
        case "resumes":
            return resume.read(content)
        case "postings":
            return {JOBS: [posting.read(content) | {"id": id}]}
    return {}


def _kind(path: File, content: str) -> DocumentKind | None:
    """By the file's name, or its folder's, or else by its headings."""
    for name in (path.stem, PurePath(str(path)).parent.name):
        for kind, pattern in _NAMED.items():
            if pattern.search(plain(name)):
                return kind
    lines = labels.lines(content)
    if posting.looks_like_one(lines):
        return "postings"
    return "resumes" if resume.looks_like_one(lines) else None
