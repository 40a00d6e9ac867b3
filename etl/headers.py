"""Which column a header means, and which columns stay out of the graph."""

import re
import string

import pandas as pd

from etl.merging import LOADED_FROM
from etl.report import Report
from etl.sheet import Sheet
from graphdb.errors import NearhireError
from graphdb.schema import MEMBER

_GAPS = re.compile(rf"[\s\x00-\x1f\ufeff{re.escape(re.sub('[+#]', '', string.punctuation))}]+")
_PROTECTED = re.compile(
    r"(^|_)(gender\w*|sex|sexual\w*|transgender|pronouns?|age|dob|born|\w*birth\w*|race|racial|ethnic\w*|hispanic"
    r"|caste|religio\w*|disabilit\w*|disabled|pregnan\w*|marital\w*|married|nationality|national_origin"
    r"|citizenship|veteran|political\w*|union_member\w*|(health|medical)_(status|conditions?|history))(_|$)"
)
_OWN = re.compile(rf"uid|{LOADED_FROM}|embedding\w*")
"""The properties that nearhire itself writes."""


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
    about_people = MEMBER in table.shape.ids.values()
    headers: dict[str, str] = {}
    for header in cells:
        name = declared.get(squeezed(header), plain(header))
        if about_people and _PROTECTED.search(name):
            report.notes.append(f"{sheet.origin}: left out '{header}', a protected characteristic.")
            continue
        if _OWN.fullmatch(name):
            report.notes.append(
                f"{sheet.origin}: kept '{header}' as original_{name}, since nearhire uses {name}."
            )
            name = f"original_{name}"
        if name in headers:
            raise NearhireError(
                f"{sheet.origin}: the columns '{headers[name]}' and '{header}' both mean {name}. "
                "Rename or remove one."
            )
        headers[name] = header
    if others := [name for name in headers if name not in declared.values()]:
        report.notes.append(f"{sheet.origin}: kept as extra properties: {', '.join(others)}.")
    return headers
