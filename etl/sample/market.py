"""The hidden truth about companies, people and jobs. Rows refer to each other by position."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from etl.sample import names
from etl.sample.dates import FIRST_POSTING, TODAY, YEAR
from etl.sample.draws import Urns, one_of, weighted
from etl.sample.sizes import Size
from etl.sample.vocabulary import CITIES, INDUSTRIES, NAMES, ROLES

RUNGS = 4
_ROLES = Urns([role.industry for role in ROLES], [role.share for role in ROLES])


def local(kind: pd.Series | np.ndarray, city: pd.Series | np.ndarray) -> np.ndarray:
    """One number for a role or an industry in a city."""
    return np.asarray(kind) * len(CITIES) + np.asarray(city)


def role_in(rng: Generator, industry: ArrayLike) -> np.ndarray:
    return _ROLES.draw(rng, industry)


def title_of(rng: Generator, role: pd.Series, rung: pd.Series) -> np.ndarray:
    return one_of(rng, [titles.split("|") for each in ROLES for titles in each.ladder], role * RUNGS + rung)


def _industries_and_cities(rng: Generator, size: Size, count: int) -> pd.DataFrame:
    industry = weighted(rng, [industry.share for industry in INDUSTRIES], count)
    return pd.DataFrame(
        {"industry": industry, "city": weighted(rng, 1 / (np.arange(size.cities) + 2), count)}
    )


def draw_companies(rng: Generator, size: Size) -> pd.DataFrame:
    """Many small employers and a few large ones, with two or more for each industry in each city."""
    companies = _industries_and_cities(rng, size, size.companies)
    everywhere = np.tile(np.indices((len(INDUSTRIES), size.cities)).reshape(2, -1), 2).T
    companies.iloc[: len(everywhere)] = everywhere
    for number, industry in enumerate(INDUSTRIES):
        within = companies.industry == number
        companies.loc[within, "name"] = names.organisations(rng, industry.company_kinds, within.sum())
    return companies.assign(
        weight=rng.lognormal(0, 1, size.companies),
        business=one_of(rng, [industry.businesses for industry in INDUSTRIES], companies.industry),
    )


def draw_people(rng: Generator, size: Size) -> pd.DataFrame:
    """Each has one true role, however little the profile will show of it."""
    count = size.members
    people = _industries_and_cities(rng, size, count)
    cities = np.array([city["name"] for city in CITIES], dtype=object)[people.city]
    towns = one_of(rng, [city["towns"] for city in CITIES], people.city)
    graduated = TODAY - (YEAR * (1 + rng.gamma(1.8, 4.5, count) % 34)).astype(int)
    postgraduate = rng.random(count) < 0.35
    school = Urns(np.arange(size.schools) % size.cities).draw(rng, people.city)
    school = np.where(rng.random(count) < 0.25, rng.integers(size.schools, size=count), school)
    role = role_in(rng, people.industry)
    return people.assign(
        role=role,
        subject=one_of(rng, [each.subjects for each in ROLES], role),
        town=np.where(rng.random(count) < 0.18, towns, cities),
        school=school,
        school_name=names.organisations(rng, NAMES["school_kinds"], size.schools)[school],
        postgraduate=postgraduate,
        enrolled=graduated - YEAR * np.where(postgraduate, 5, 3),
        graduated=graduated,
        sociability=rng.lognormal(0, 1, count),
        restlessness=rng.lognormal(0, 0.7, count),
    )


def draw_jobs(rng: Generator, size: Size, companies: pd.DataFrame) -> pd.DataFrame:
    """Oldest first: two years of closed jobs, then the open ones of the last six weeks."""
    company = weighted(rng, companies.weight, size.jobs)
    jobs = companies[["industry", "city"]].take(company).reset_index(drop=True)
    closed = rng.integers(FIRST_POSTING, TODAY - 45, size.jobs - size.open_jobs)
    recent = rng.integers(TODAY - 45, TODAY, size.open_jobs)
    role = role_in(rng, jobs.industry)
    jobs = jobs.assign(
        company=company,
        role=role,
        rung=weighted(rng, [18, 42, 30, 10], size.jobs),
        remote=rng.random(size.jobs) < np.array([each.remote for each in ROLES])[role],
        posted=np.sort(np.append(closed, recent)),
        open=np.arange(size.jobs) >= len(closed),
    )
    return jobs.assign(title=title_of(rng, jobs.role, jobs.rung))
