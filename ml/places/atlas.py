"""The rule for when two locations match, applied to many locations at once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ml.places.globe import areas_near, kilometres, near_area, positions
from ml.places.reading import Location


class Comparison(NamedTuple):
    allowed: np.ndarray
    """(locations,), bool."""
    km: np.ndarray
    """(locations,), float32: between the nearest towns, NaN where either has none."""


class Atlas:
    """Locations indexed by their towns, regions and codes."""

    def __init__(self, locations: Sequence[Location], radius_km: float) -> None:
        self._radius_km = radius_km
        self._anywhere = np.array([location.anywhere for location in locations], bool)
        self._has_places = np.array([bool(location.places) for location in locations], bool)
        self._has_codes = np.array([bool(location.codes) for location in locations], bool)
        self._by_code: defaultdict[str, list[int]] = defaultdict(list)
        self._by_region: defaultdict[str, list[int]] = defaultdict(list)
        towns, owners = [], []
        for number, location in enumerate(locations):
            for code in location.codes:
                self._by_code[code].append(number)
            for place in location.places:
                if place.point:
                    towns.append(place)
                    owners.append(number)
                else:
                    self._by_region[place.area].append(number)
        self._points = positions(towns)
        self._owners = np.array(owners, np.intp)

    def against(self, other: Location) -> Comparison:
        towns = [place for place in other.places if place.point]
        km = np.full(len(self._anywhere), np.nan, np.float32)
        if towns:
            nearest = kilometres(cdist(positions(towns), self._points).min(axis=0))
            np.fmin.at(km, self._owners, nearest.astype(np.float32))
        allowed = self._anywhere | other.anywhere | (km <= self._radius_km)

        # A code says nothing about how far away a real place is.
        allowed |= self._has_codes & bool(other.places) | self._has_places & bool(other.codes)
        for code in other.codes:
            allowed[self._by_code.get(code, [])] = True

        areas = {area for town in towns if self._by_region for area in areas_near(town, self._radius_km)}
        for region in other.places.difference(towns):
            allowed[self._owners[near_area(self._points, region.area, self._radius_km)]] = True
            areas |= {region.country, *(area for area in self._by_region if area.startswith(region.area))}
        for area in areas:
            allowed[self._by_region.get(area, [])] = True
        return Comparison(allowed, km)
