"""Whether a gap between two groups could be chance, given how many gaps an audit looks at.

People are dealt into the groups at random, each with all their outcomes, and the widest gap of each deal is
noted. A real gap is judged against those. If groups do not matter, an audit thus raises any alarm at all with
probability ALPHA at most, however skewed the counts are and however much the comparisons overlap.
"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from scipy import sparse

from ml.fairness.groups import Grouping
from ml.fairness.rates import Tally

ALPHA = 0.05
DEALS = 999


class Chance:
    def __init__(
        self,
        tallies: Mapping[Hashable, Tally],
        groupings: Sequence[Grouping],
        rng: np.random.Generator,
        deals: int = DEALS,
    ) -> None:
        self._names = list(tallies)
        hits, _, expected = (np.column_stack(part) for part in zip(*tallies.values(), strict=True))
        residuals = hits - expected * _share(hits.sum(axis=0), expected.sum(axis=0))
        self._people = np.hstack([_share(residuals, residuals.std(axis=0)), expected])
        self._members = {
            grouping: sparse.csr_array(grouping.codes == grouping.tested[:, None], dtype=float)
            for grouping in groupings
        }
        dealt = (rng.permutation(self._people) for _ in range(deals))
        self._widest = np.array(
            [max(self._gaps(g, people).max(initial=0) for g in groupings) for people in dealt]
        )

    def p(self, tally: Hashable, grouping: Grouping, behind: int, ahead: int) -> float:
        """How often chance gives a gap, anywhere, as wide as the one between these two tested groups."""
        first, second = np.searchsorted(grouping.tested, [ahead, behind])
        gap = self._gaps(grouping, self._people)[first, second, self._names.index(tally)]
        return float((1 + (self._widest >= gap - 1e-9).sum()) / (1 + len(self._widest)))

    def _gaps(self, grouping: Grouping, people: np.ndarray) -> np.ndarray:
        """[tested, tested, tallies]: how far the first group is ahead of the second, in standard errors."""
        residuals, expected = np.hsplit(self._members[grouping] @ people, 2)
        excess, variance = (
            _share(residuals, expected),
            _share(grouping.sizes[grouping.tested, None], expected**2),
        )
        return _share(excess[:, None] - excess, np.sqrt(variance[:, None] + variance))


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """0 where there is no whole."""
    return part / np.where(whole > 1e-12, whole, np.inf)
