"""Named queries. Each `.cypher` file here is one, and its first line is a comment that says what it gives."""

import re
from dataclasses import dataclass
from pathlib import Path

from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.gates import Gate

DEFAULTS = {"top": 10}


@dataclass(frozen=True)
class NamedQuery:
    name: str
    cypher: str

    @property
    def description(self) -> str:
        return self.cypher.partition("\n")[0].removeprefix("// ")

    @property
    def parameters(self) -> list[str]:
        return sorted(set(re.findall(r"\$(\w+)", self.cypher)))

    @property
    def gate(self) -> Gate | None:
        """Behind which it sees whole lists, or embeddings of one model."""
        return (
            Gate.LISTS if ":TOP_" in self.cypher else Gate.EMBEDDINGS if ".embedding" in self.cypher else None
        )

    def bind(self, given: Row) -> Row:
        """`given` with the defaults filled in."""
        values = {name: value for name, value in DEFAULTS.items() if name in self.parameters} | given
        if sorted(values) != self.parameters:
            usage = " ".join(f"--param {name}={DEFAULTS.get(name, 'ID')}" for name in self.parameters)
            raise NearhireError(f"{self.name} takes {usage}, but was given {', '.join(given) or 'nothing'}.")
        if "top" in values and not (isinstance(values["top"], int) and values["top"] > 0):
            raise NearhireError(f"top must be a whole number above 0, not '{values['top']}'.")
        return values


NAMED = {
    file.stem: NamedQuery(file.stem, file.read_text("utf-8"))
    for file in sorted(Path(__file__).parent.glob("*.cypher"))
}
