"""What every source yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from etl.tables import Table

Record = Mapping[str, str | None]


@dataclass(frozen=True)
class Sheet:
    """Unchecked rows for one input table. A load may have several sheets for the same table."""

    table: Table
    origin: str
    """How messages name the file."""
    cells: pd.DataFrame
    """Text, indexed by what messages give: row numbers or, for rows from documents, their files."""
    written: Mapping[str, str] = field(default_factory=dict)
    """The file's own header for each column of `cells` that has been renamed."""
    second_hand: bool = False
    """What a contact's address book says of people, and not what they say themselves."""

    @classmethod
    def of(cls, table: Table, origin: str, records: Sequence[Record]) -> "Sheet":
        """Records that no row number locates."""
        return cls(table, origin, pd.DataFrame(records, index=[origin] * len(records), dtype="str"))
