"""How much of everything a sample holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    members: int
    jobs: int
    open_jobs: int
    skills: int
    connections: int
    applications: int
    companies: int
    schools: int
    cities: int


SIZES = {
    "small": Size(1_500, 600, 120, 450, 20_000, 5_000, 130, 12, 5),
    "paper": Size(33_000, 62_000, 6_200, 27_000, 1_900_000, 136_000, 1_500, 120, 20),
    # The vocabulary cannot name ten times as many skills plausibly.
    "10x": Size(330_000, 620_000, 62_000, 27_000, 19_000_000, 1_360_000, 15_000, 1_200, 20),
}
