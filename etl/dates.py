"""Dates as people write them. None is guessed: 03/04/2026 needs its column or the user to settle it."""

from typing import Literal

import numpy as np
import pandas as pd

from etl.options import DateOrder

PROBLEM = (
    "not a date, or one whose day and month could be either way round. "
    "Write it like 2026-03-04, or pass --date-order dmy or mdy."
)

_NO_DATE = ("present", "current", "now", "today", "ongoing", "n/a", "na", "nan", "nat", "null", "none", "-")
_YEAR_FIRST = r"\d{4}(?:\d{4}|[-/.]\d.*)?"
_YEAR_LAST = r"^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(?:\d{4}|\d\d)\b"
_MONTH_AND_YEAR = r"\d\d?[-/.]\d{4}"
_NAMED_MONTH = r"(?i)(?=.*[a-z]{3})(?:.*\b\d{4}\b.*|\d\d?[- ][a-z]+[- ]\d\d\b.*)"


def read(cells: pd.Series, order: DateOrder | None, unit: Literal["D", "s"]) -> pd.Series:
    """ISO 8601 days, or seconds in UTC. A bare year or month means its first day."""
    positions, distinct = pd.factorize(cells)
    written = pd.Series(distinct)
    moments = _parse(written.where(written.str.fullmatch(_YEAR_FIRST)), format="ISO8601")
    moments = moments.fillna(_other_spellings(written[moments.isna()], order))
    text = pd.Series(np.datetime_as_string(moments.to_numpy(), unit, "UTC"), dtype="str")
    text = text.where(moments.dt.year.between(1000, 9999)).mask(written.str.lower().isin(_NO_DATE), "")
    return text.take(positions).set_axis(cells.index)


def _other_spellings(written: pd.Series, order: DateOrder | None) -> pd.Series:
    parts = written.str.extract(_YEAR_LAST)
    first, second = parts[0].astype(float), parts[2].astype(float)
    order = order or _evident_order(first, second, dotted=(parts[1] == ".").any())
    month = {"dmy": second, "mdy": first, None: first.where(first == second)}[order]
    numeric = _parse(written[month <= 12], format="mixed", dayfirst=order == "dmy")
    plain = first.isna() & written.str.fullmatch(f"{_NAMED_MONTH}|{_YEAR_FIRST}|{_MONTH_AND_YEAR}")
    return pd.concat([numeric, _parse(written[plain], format="mixed")])


def _evident_order(first: pd.Series, second: pd.Series, dotted: bool) -> DateOrder | None:
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    return "dmy" if dotted and not month_first else None


def _parse(written: pd.Series, format: str, dayfirst: bool = False) -> pd.Series:
    moments = pd.to_datetime(written, format=format, dayfirst=dayfirst, utc=True, errors="coerce")
    return moments.dt.tz_localize(None).astype("datetime64[s]")
