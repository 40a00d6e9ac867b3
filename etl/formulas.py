"""Cells that a spreadsheet would run. An export puts an apostrophe before them, and a load takes it off."""

import pandas as pd


def guarded(cells: pd.Series) -> pd.Series:
    return cells.mask(_is_formula(cells), "'" + cells)


def unguarded(cells: pd.Series) -> pd.Series:
    return cells.mask(_is_formula(cells), cells.str.removeprefix("'"))


def _is_formula(cells: pd.Series) -> pd.Series:
    """With any apostrophes before it, so that one which was there already stays. A signed number is none."""
    return cells.str.match(r"'*[=+\-@][\s\S]") & ~cells.str.fullmatch(r"'*[+-][0-9.]+")
