"""The words that the simulation is made of, read from the TOML files beside this one."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Industry:
    name: str
    share: float
    company_kinds: list[str]
    businesses: list[str]
    settings: list[str]


@dataclass(frozen=True)
class Role:
    """A family of jobs. Skills are spelled as in mid-sentence, commonest first."""

    industry: int
    share: float  # within the industry
    remote: float  # share of its jobs
    ladder: list[str]  # four rungs, each with its titles separated by "|"
    subjects: list[str]
    skills: list[str]
    duties: list[str]
    topics: list[str]  # a topic, an activity and one of the industry's settings make a rare skill
    activities: list[str]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{name}.toml").read_text(encoding="utf-8"))


_industries = [
    _read(f"industries/{name}")
    for name in ("technology", "healthcare", "finance", "manufacturing", "logistics", "marketing")
]
ROLES = [Role(number, **role) for number, entry in enumerate(_industries) for role in entry.pop("roles")]
INDUSTRIES = [Industry(**entry) for entry in _industries]
CITIES = _read("places")["cities"]
NAMES = _read("names")
PHRASES = _read("phrases")
