"""Nodes and relationships as data frames of text.

Every value has one spelling, so equal text means an equal property, whichever route wrote it.
A missing value is an absent property.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

import pandas as pd
import pyarrow as pa

from graphdb.schema import NodeType, Relation

FROM, TO = ":from", ":to"
"""The columns with the ids of a relationship's two ends."""

SEPARATOR = "\x1f"
"""Between the items of a list."""


class Type(Enum):
    """A property's type: the importer's name for it, then Cypher from what is sent over Bolt, and back.

    That is its text, or a number where the server takes many times longer over text.
    """

    TEXT = ("string", "{0}", "toStringOrNull({0})")
    LIST = (
        "string[]",
        f"split({{0}}, '{SEPARATOR}')",
        f"substring(reduce(text = '', item IN {{0}} | text + '{SEPARATOR}' + item), 1)",
    )
    BOOLEAN = ("boolean", "toBoolean({0})", "toString({0})")
    INTEGER = ("long", "{0}", "{0}", pa.int64())
    DATE = ("date", "date({0})", "toString({0})")
    DATETIME = (
        "datetime",
        "CASE WHEN {0} IS NOT NULL THEN datetime.fromepoch({0}, 0) END",
        "{0}.epochSeconds",
        pa.timestamp("s", "UTC"),
    )

    def __init__(self, imported_as: str, from_sent: str, to_sent: str, number: pa.DataType = None) -> None:
        self.imported_as, self.number = imported_as, number
        self.from_sent, self.to_sent = from_sent.format, to_sent.format

    def sent(self, cells: pd.Series) -> pa.Array:
        text = pa.array(cells, pa.large_string())
        return text.cast(self.number).cast(pa.int64()) if self.number else text

    def spelt(self, numbers: pd.Series) -> pd.Series:
        """The text of numbers that were sent."""
        text = pa.array(numbers, pa.int64()).cast(self.number).cast(pa.large_string())
        return text.to_pandas().str.replace(" ", "T")


@dataclass(frozen=True)
class Shape:
    """How the records of one node type or relation are laid out."""

    of: NodeType | Relation
    types: Mapping[str, Type] = field(default_factory=dict)
    told_apart_by: tuple[str, ...] = ()
    """The properties that distinguish several relationships between the same two nodes."""

    @property
    def name(self) -> str:
        return self.of.label if isinstance(self.of, NodeType) else self.of.type

    @property
    def ids(self) -> dict[str, NodeType]:
        """The columns that hold node ids, and whose."""
        return (
            {"id": self.of} if isinstance(self.of, NodeType) else {FROM: self.of.source, TO: self.of.target}
        )

    @property
    def key(self) -> list[str]:
        return [*self.ids, *self.told_apart_by]

    def type(self, name: str) -> Type:
        return self.types.get(name, Type.TEXT)


@dataclass(frozen=True)
class Change:
    """What to do to the records of one shape. The three frames have the same columns."""

    shape: Shape
    added: pd.DataFrame
    changed: pd.DataFrame
    removed: pd.DataFrame

    def __len__(self) -> int:
        return len(self.added) + len(self.changed) + len(self.removed)


def quoted(name: str) -> str:
    """A property name as Cypher."""
    return "`" + name.replace("`", "``") + "`"
