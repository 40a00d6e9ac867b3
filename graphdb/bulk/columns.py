"""Long columns of text, worked on where they lie. pandas would make a Python object of every cell."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_TEXT = pa.large_string()


def places(cells: Iterable[str], values: Iterable[str]) -> np.ndarray:
    """Where each of `cells` first is in `values`, or -1."""
    return pc.index_in(pa.array(cells, _TEXT), pa.array(values, _TEXT)).fill_null(-1).to_numpy()


def among(cells: pd.Series, values: Iterable[str]) -> pd.Series:
    """`cells.isin(values)`."""
    return pd.Series(places(cells, values) >= 0, cells.index)


def by_distinct(cells: pd.Series, convert: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """`convert(cells)` as text, worked out once for each value. A missing cell stays so."""
    positions, distinct = pd.factorize(cells)
    converted = convert(pd.Series(distinct)).astype("str")
    return pd.Series(converted.array.take(positions, allow_fill=True), cells.index, name=cells.name)
