"""Dates are whole days since 1970, and the simulation's today is fixed."""

import numpy as np
import pandas as pd

YEAR = 365
TODAY = int(np.datetime64("2026-12-15").astype(int))
FIRST_POSTING = TODAY - 2 * YEAR


def written(days: pd.Series, unit: str = "D") -> pd.Series:
    """ISO dates to the day (`D`), month (`M`) or year (`Y`). Each distinct day is formatted once."""
    calendar = np.arange(TODAY + 1).astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(str)
    return pd.Series(pd.array(calendar, dtype="str").take(days.to_numpy()), index=days.index)
