"""From what a person typed to the places that it may mean."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ml.places.gazetteer import Place, Readings, gazetteer
from ml.places.words import ANYWHERE, FILLER, fold, mend

PLAUSIBLE = 0.005
"""A reading counts if it has at least this share of the likeliest one's weight."""

LONGEST_NAME = 8
"""In words."""

_CODE = re.compile(r"([a-z]{1,3}-)?[a-z_]*\d[a-z\d_.-]*")
_ALTERNATIVES = re.compile(r"[/|;\n]| or (?=[^\W\d])")
_PARTS = re.compile(r"[,()]| - ")
# "Based in" is not Indiana, and the Dutch postcode "1012 AB" not Alberta.
_DECOYS = re.compile(r"\b(based|hybrid|onsite|site|office) (in|at)\b|\b\d{4} [a-z]{2}(?= [a-z])")


class Location(NamedTuple):
    """Wherever someone may be: in any of the places, or at any of the codes."""

    places: frozenset[Place] = frozenset()
    codes: frozenset[str] = frozenset()
    anywhere: bool = False
    """Remote, missing or not understood: matches everything."""


UNKNOWN = Location(anywhere=True)


def either(locations: Iterable[Location]) -> Location:
    """Any one of several locations. Of none, nothing is known."""
    found = list(locations)
    if len(found) < 2:
        return found[0] if found else UNKNOWN
    places, codes, anywhere = zip(*found, strict=True)
    return Location(frozenset().union(*places), frozenset().union(*codes), any(anywhere))


@lru_cache(maxsize=2**18)
def resolve(text: str) -> Location:
    """Every plausible meaning of one location, such as `Portland, OR`, `Greater Boston Area` or `R12`."""
    text = mend(text).strip()
    if not text or ANYWHERE.search(fold(text)):
        return UNKNOWN
    if _CODE.fullmatch(text.lower()):
        return Location(codes=frozenset({text.lower()}))
    return either(map(_read, _ALTERNATIVES.split(text)))


def _read(text: str) -> Location:
    """An unknown word voids all up to the next comma: `Tinyville, Ohio` is Ohio, `Nwe York` nothing."""
    mentions: list[Readings] = []
    for part in _PARTS.split(text):
        found = _mentions([word for word in _DECOYS.sub("", fold(part)).split() if word.isalpha()])
        mentions = [] if found is None else mentions + found
    if not mentions:
        return UNKNOWN
    if not _has_town(mentions[0]) and _has_town(mentions[-1]):  # "Germany, Berlin"
        mentions.reverse()
    return Location(frozenset(_narrow(mentions)))


def _mentions(words: list[str]) -> list[Readings] | None:
    """The longest names that spell out `words`, or None if one word is neither in a name nor filler."""
    names = gazetteer().names
    found, start = [], 0
    while start < len(words):
        for end in range(min(len(words), start + LONGEST_NAME), start, -1):
            name = words[start:end]
            if (name == words or not FILLER.issuperset(name)) and (readings := names.get(" ".join(name))):
                found.append(readings)
                break
        else:
            if len(words[start]) > 1 and words[start] not in FILLER:
                return None
        start = end
    return found


def _narrow(mentions: list[Readings]) -> set[Place]:
    """Read from the right. A region that holds a reading of a name before it only qualifies that name."""
    places: set[Place] = set()
    regions: list[Place] = []
    qualifier: set[Place] = set()
    for readings in reversed(mentions):
        holding = [region for region in regions if any(map(region.contains, readings))]
        if holding:
            readings = {p: weight for p, weight in readings.items() if any(r.contains(p) for r in holding)}
            # In "Munich, Berlin" the province of Berlin qualifies Munich, but its town is meant as well.
            listed = {region.country for region in holding if region.kind == "province"}
            places -= {p for p in qualifier if p.kind != "town" or p.country not in listed}
            qualifier = set()
        plausible = _plausible(readings)
        if wider := [place for place in readings if place.kind != "town"]:
            regions, qualifier = wider, plausible - places
        places |= plausible
    return places


def _plausible(readings: Readings) -> set[Place]:
    """Every state and country, and what else is not dwarfed. A province yields to its namesake town."""
    least = PLAUSIBLE * max(readings.values())
    found = {p for p, weight in readings.items() if weight >= least or p.kind in ("state", "country")}
    with_town = {place.country for place in found if place.kind == "town"}
    return {place for place in found if place.kind != "province" or place.country not in with_town}


def _has_town(readings: Readings) -> bool:
    return any(place.kind == "town" for place in _plausible(readings))
