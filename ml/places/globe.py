"""Distances between towns, and between a town and the towns of a state or country."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from scipy.spatial import KDTree

from ml.places.gazetteer import Place, gazetteer

EARTH_RADIUS_KM = 6371.0


def positions(towns: Iterable[Place]) -> np.ndarray:
    """Unit vectors from the Earth's centre, (towns, 3)."""
    latitude, longitude = np.radians(np.array([town.point for town in towns])).reshape(-1, 2).T
    across = np.cos(latitude)
    return np.stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)], axis=1)


def kilometres(chord: np.ndarray) -> np.ndarray:
    """The way over the surface between unit vectors that are `chord` apart."""
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1))


def near_area(points: np.ndarray, area: str, radius_km: float) -> np.ndarray:
    """Which of `points` (n, 3) are within the radius of some town in `area`, (n,)."""
    chord, _ = _tree(area).query(points, distance_upper_bound=_chord(radius_km))
    return np.isfinite(chord)


@lru_cache(maxsize=2**16)
def areas_near(town: Place, radius_km: float) -> frozenset[str]:
    """The states and countries that have a town within the radius: `near_area` seen from the other side."""
    towns = gazetteer().towns
    near = {
        towns[index].area for index in _tree("").query_ball_point(positions([town])[0], _chord(radius_km))
    }
    return frozenset(near | {area[:2] for area in near})


def _chord(km: float) -> float:
    """With a few millimetres to spare, so that a town is within no distance of itself."""
    return 2 * np.sin(min(km / EARTH_RADIUS_KM, np.pi) / 2) + 1e-9


@cache
def _tree(area: str) -> KDTree:
    return KDTree(positions(town for town in gazetteer().towns if town.area.startswith(area)))
