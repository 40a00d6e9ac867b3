"""Who knows whom: colleagues, classmates, peers in a profession, and people who merely met."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.dates import TODAY, YEAR
from etl.sample.draws import Urns, distinct, weighted
from etl.sample.market import local
from etl.sample.vocabulary import INDUSTRIES, ROLES

_NETWORK_OPENED = TODAY - 15 * YEAR


class _Circles:
    """Groups in which two people can meet if they belong at the same time."""

    def __init__(self, spells: pd.DataFrame, circle: pd.Series | np.ndarray, sociability: np.ndarray) -> None:
        self._person, self._start, self._end = spells[["person", "start", "end"]].to_numpy().T
        self._circle = np.asarray(circle)
        self._weight = sociability[self._person]
        self._urns = Urns(circle, self._weight)

    def meetings(self, rng: Generator, attempts: int) -> np.ndarray:
        """(3, at most `attempts`): the lower person, the higher person and the first day they shared."""
        one = weighted(rng, self._weight, attempts)
        other = self._urns.draw(rng, self._circle[one])
        met = np.maximum(self._start[one], self._start[other])
        together = met < np.minimum(self._end[one], self._end[other])
        one, other = self._person[one], self._person[other]
        return np.stack([np.minimum(one, other), np.maximum(one, other), met])[:, together & (one != other)]


def draw_connections(rng: Generator, count: int, people: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """`one`, `other` and `day`, with each pair once."""
    sociability = people.sociability.to_numpy()
    studies = pd.DataFrame({"person": people.index, "start": people.enrolled, "end": people.graduated})
    lives = studies.assign(start=people.graduated, end=TODAY)
    team = posts.company * len(ROLES) + people.role.to_numpy()[posts.person]
    faculty = people.school * len(INDUSTRIES) + people.industry
    # Shares of the attempts. Many attempts in small circles repeat a pair or miss in time.
    circles = [
        (0.30, _Circles(posts, team, sociability)),
        (0.26, _Circles(posts, posts.company, sociability)),
        (0.18, _Circles(studies, faculty, sociability)),
        (0.10, _Circles(lives, local(people.role, people.city), sociability)),
        (0.04, _Circles(lives, people.role, sociability)),
        (0.07, _Circles(lives, people.city, sociability)),
        (0.05, _Circles(lives, np.zeros(len(people), int), sociability)),
    ]

    def propose(attempts: int) -> pd.DataFrame:
        meetings = np.hstack([circle.meetings(rng, int(share * attempts)) for share, circle in circles])
        one, other, met = meetings[:, rng.permutation(meetings.shape[1])]
        met = met.clip(min=_NETWORK_OPENED)
        day = met + ((TODAY - met) * rng.random(len(met)) ** 3).astype(int)
        return pd.DataFrame({"pair": one * len(people) + other, "day": day})

    rows = distinct(count, propose).sort_values("pair")
    one, other = np.divmod(rows.pair.to_numpy(), len(people))
    return pd.DataFrame({"one": one, "other": other, "day": rows.day.to_numpy()})
