"""What every source yields."""

from dataclasses import dataclass

import pandas as pd

from etl.tables import Table


@dataclass(frozen=True)
class Sheet:
    """Unchecked rows for one input table. A load may have several sheets for the same table."""

    table: Table
    origin: str
    """How messages name the file."""
    cells: pd.DataFrame
    """Text under the headers as they were written, indexed by the row numbers that messages give."""
