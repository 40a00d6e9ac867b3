"""Which column a header means, and which columns stay out of the graph."""

import re
import string

import pandas as pd

from etl.merging import LOADED_FROM
from etl.report import Reading, Report
from etl.sheet import Sheet
from graphdb.errors import NearhireError
from graphdb.schema import MEMBER

_GAPS = re.compile(rf"[\s\x00-\x1f\ufeff{re.escape(re.sub('[+#]', '', string.punctuation))}]+")
_PROTECTED = re.compile(
    r"(^|_)(gender\w*|sex|sexual\w*|transgender|pronouns?|age|dob|born|\w*birth\w*|race|racial|ethnic\w*|hispanic"
    r"|caste|religio\w*|disabilit\w*|disabled|pregnan\w*|marital\w*|married|nationality|national_origin"
    r"|citizenship|veteran|political\w*|union_member\w*|(health|medical)_(status|conditions?|history)"
    r"|geschlecht|geburts\w*|familienstand|staatsangeh\w*|sexe|naissance|nationalit\w*|sexo|g[eéê]nero|edad|idade"
    r"|nacimiento|nascimento|nacionalidade?|estado_civil|sesso|nascita|geslacht|geboorte\w*|leeftijd)(_|$)"
)
DERIVED = re.compile(r"uid|embedding\w*")
"""The properties that nearhire works out, and that no file may set."""


def plain(header: str) -> str:
    """`Desired Salary (EUR)` and `desiredSalary/EUR` are both `desired_salary_eur`."""
    return _GAPS.sub("_", re.sub("(?<=[a-z]{2})(?=[A-Z])", "_", header)).strip("_").lower()


def squeezed(header: str) -> str:
    """What is left to compare when case, spacing and punctuation do not count."""
    return plain(header).replace("_", "")


def name_columns(sheet: Sheet, cells: pd.DataFrame, report: Report) -> dict[str, str]:
    """The header of each column of `cells` that is to be loaded, under the column's name in the graph."""
    table = sheet.table
    declared = {squeezed(column.name): column.name for column in table.columns}
    declared[squeezed(LOADED_FROM)] = LOADED_FROM
    about_people = MEMBER in table.shape.ids.values()
    headers: dict[str, str] = {}
    for header in cells:
        name = declared.get(squeezed(header), plain(header))
        written = sheet.written.get(header, header)
        if about_people and _PROTECTED.search(name):
            report.notes.append(f"{sheet.origin}: left out '{header}', a protected characteristic.")
            report.columns.append(Reading(sheet.origin, written, table.name, "left out"))
            continue
        if DERIVED.fullmatch(name):
            report.notes.append(
                f"{sheet.origin}: kept '{header}' as original_{name}, since nearhire uses {name}."
            )
            name = f"original_{name}"
        if name in headers:
            first = sheet.written.get(headers[name], headers[name])
            raise NearhireError(
                f"{sheet.origin}: the columns '{first}' and '{header}' both mean {name}. "
                "Rename or remove one."
            )
        headers[name] = header
        if sheet.written and written:
            read_as = name if name in declared.values() else f"{name} (extra)"
            report.columns.append(Reading(sheet.origin, written, table.name, read_as))
    if others := [name for name in headers if name not in declared.values()]:
        report.notes.append(f"{sheet.origin}: kept as extra properties: {', '.join(others)}.")
    return headers
