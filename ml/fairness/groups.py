"""The ways of dividing the people: by each attribute, and by each two."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

UNKNOWN = "unknown"
FEWEST_PEOPLE, SMALLEST_SHARE = 30, 0.02


@dataclass(frozen=True, eq=False)
class Grouping:
    attribute: str
    names: list[str]
    """The last is UNKNOWN."""
    codes: np.ndarray
    """[people]: places in `names`."""
    crossed: bool = False

    @staticmethod
    def of(attribute: str, groups: pd.Series, crossed: bool = False) -> "Grouping":
        codes, names = pd.factorize(groups, sort=True)
        return Grouping(attribute, [*names, UNKNOWN], np.where(codes < 0, len(names), codes), crossed)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.names))

    @cached_property
    def tested(self) -> np.ndarray:
        """The groups that are known and not small. Only they raise an alarm, or serve as the yardstick."""
        return np.flatnonzero(self.sizes[:-1] >= max(FEWEST_PEOPLE, SMALLEST_SHARE * len(self.codes)))


def groupings(people: pd.DataFrame) -> list[Grouping]:
    """From a column for each attribute. An intersection is unknown where either of its parts is."""
    return [
        *(Grouping.of(name, people[name]) for name in people),
        *(
            Grouping.of(f"{one} and {other}", people[one] + ", " + people[other], crossed=True)
            for one, other in combinations(people, 2)
        ),
    ]
