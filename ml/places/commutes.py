"""Members' locations against jobs' locations, for any pairs, with no members x jobs matrix."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ml.places.atlas import Atlas
from ml.places.reading import Location, either, resolve

CELLS = 2**24
"""The most pairs of distinct locations in one look-up table, and in one side's cache (five bytes each)."""

Listings = Sequence[Sequence[str]]


class Commutes:
    """Each member and job has a list of locations, possibly empty. Any matching pair is enough."""

    def __init__(self, member_locations: Listings, job_locations: Listings, radius_km: float) -> None:
        if not (any(map(len, member_locations)) and any(map(len, job_locations))):
            member_locations, job_locations = [()] * len(member_locations), [()] * len(job_locations)
        self._members = _Side(member_locations, radius_km)
        self._jobs = _Side(job_locations, radius_km)

    def allowed(self, members: np.ndarray, jobs: np.ndarray) -> np.ndarray:
        """Whether each pair passes the filter. The two index arrays broadcast to the result's shape."""
        return self._look_up("allowed", np.dtype(bool), members, jobs)

    def distance(self, members: np.ndarray, jobs: np.ndarray) -> np.ndarray:
        """Kilometres between each pair's nearest towns, as float32. NaN unless both name a town."""
        return self._look_up("km", np.dtype(np.float32), members, jobs)

    def _look_up(self, field: str, dtype: np.dtype, members: np.ndarray, jobs: np.ndarray) -> np.ndarray:
        """Matching is symmetric, so the side with fewer locations in this call gives the table's rows."""
        sides = [(side, side.numbers[at]) for side, at in ((self._jobs, jobs), (self._members, members))]
        (few, rows), (many, columns) = sorted(
            sides, key=lambda s: np.count_nonzero(np.bincount(s[1].ravel()))
        )

        def gather(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
            wanted, row = np.unique(rows, return_inverse=True)
            if len(wanted) > many.capacity:
                rows, columns = np.broadcast_arrays(rows, columns)
                found, low = np.empty(rows.shape, dtype), rows < wanted[len(wanted) // 2]
                for half in (low, ~low):
                    found[half] = gather(rows[half], columns[half])
                return found
            table = np.array([getattr(many.against(few.locations[n]), field) for n in wanted], dtype)
            table = table.reshape(len(wanted), len(many.locations))
            if rows.shape == (rows.size, 1) and columns.shape == (
                1,
                columns.size,
            ):  # a block: whole rows at once
                return table.take(columns[0], axis=1)[row[:, 0]]
            return np.asarray(table[row, columns])

        return gather(rows, columns)


class _Side:
    """The distinct locations of all members, or of all jobs. The i-th one's is `locations[numbers[i]]`."""

    def __init__(self, listings: Listings, radius_km: float) -> None:
        typed: dict[tuple[str, ...], int] = {}
        meant: dict[Location, int] = {}
        as_typed = [typed.setdefault(tuple(listing), len(typed)) for listing in listings]
        as_meant = [meant.setdefault(either(map(resolve, listing)), len(meant)) for listing in typed]
        self.numbers = np.array(as_meant, np.intp)[as_typed]
        self.locations = list(meant)
        self.capacity = max(1, CELLS // max(1, len(meant)))
        self.against = lru_cache(self.capacity)(Atlas(self.locations, radius_km).against)
