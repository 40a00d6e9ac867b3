"""What two connected people have in common, and how strong a tie that makes."""

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

# What each kind of evidence gives by itself. They combine like independent chances, so a tie stays below 1.
CONNECTION = 0.2
WORKED_TOGETHER = 0.6
SAME_EMPLOYER = 0.3
SAME_SCHOOL = 0.25
MANY_MUTUAL = 0.5
HALF_OF_MANY = 5
"""This many mutual connections give half of `MANY_MUTUAL`."""


class Role(NamedTuple):
    company: str
    """The company's id."""
    name: str
    """The company's name."""
    start: str | None
    end: str | None
    """ISO dates. A current role ends after every date."""

    def overlaps(self, other: "Role") -> bool | None:
        """None where missing dates leave it open."""
        if any(a.end and b.start and a.end < b.start for a, b in ((self, other), (other, self))):
            return False
        mine, theirs = ([day for day in (role.start, role.end) if day] for role in (self, other))
        return True if mine and theirs and mine[0] <= theirs[-1] and theirs[0] <= mine[-1] else None


class Background(NamedTuple):
    roles: list[Role]
    schools: dict[str, str]
    """Names by id."""


@dataclass(frozen=True)
class Tie:
    worked_together: tuple[str, ...]
    """Companies where both worked at the same time."""
    employers: tuple[str, ...]
    """Companies where both worked, with too few dates to tell whether at the same time."""
    schools: tuple[str, ...]
    mutual_connections: int

    @classmethod
    def between(cls, one: Background, other: Background, mutual_connections: int) -> "Tie":
        shared = [(a.name, a.overlaps(b)) for a in one.roles for b in other.roles if a.company == b.company]
        together = {name for name, overlap in shared if overlap}
        perhaps = {name for name, overlap in shared if overlap is None} - together
        schools = {name for id, name in one.schools.items() if id in other.schools}
        return cls(
            tuple(sorted(together)), tuple(sorted(perhaps)), tuple(sorted(schools)), mutual_connections
        )

    @property
    def strength(self) -> float:
        evidence = (
            CONNECTION,
            WORKED_TOGETHER if self.worked_together else SAME_EMPLOYER if self.employers else 0,
            SAME_SCHOOL if self.schools else 0,
            MANY_MUTUAL * self.mutual_connections / (self.mutual_connections + HALF_OF_MANY),
        )
        return 1 - prod(1 - part for part in evidence)

    @property
    def sentence(self) -> str:
        """Such as `worked together at Contoso; 3 mutual connections`."""
        places = {
            "worked together at": self.worked_together,
            "both worked at": self.employers,
            "both studied at": self.schools,
        }
        clauses = [f"{verb} {' and '.join(names)}" for verb, names in places.items() if names]
        if count := self.mutual_connections:
            clauses.append(f"{count} mutual connection{'s' if count > 1 else ''}")
        return "; ".join(clauses) or "connected"
