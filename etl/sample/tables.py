"""The input tables: as much of the hidden truth as people and employers chose to write down."""

from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample import names
from etl.sample.dates import TODAY, written
from etl.sample.vocabulary import CITIES, INDUSTRIES


class Profile(IntEnum):
    """How much a member filled in. Each step adds to the one before."""

    EMPTY = 0  # a name, and usually a place
    HEADLINE = 1  # title and industry
    BRIEF = 2  # latest post, school, a skill or two
    FULL = 3  # summary, whole career, all skills


def ids(prefix: str, rows: pd.Index | pd.Series) -> pd.Series:
    """`m1` for row 0, and so on."""
    return prefix + pd.Series(rows + 1).astype("str")


def _look_up(words: list[str], numbers: pd.Series) -> pd.Series:
    return pd.Series(words).take(numbers).set_axis(numbers.index)


def members_table(rng: Generator, people: pd.DataFrame, summaries: list[str]) -> pd.DataFrame:
    member = ids("m", people.index)
    called = names.people(rng, len(people))
    place = people.town + ", " + _look_up([city["country"] for city in CITIES], people.city)
    headline = people.profile >= Profile.HEADLINE
    return pd.DataFrame(
        {
            "id": member,
            "name": called.name,
            "titles": people.title.where(headline),
            "summary": pd.Series(summaries).where(people.profile == Profile.FULL),
            "locations": place.where(headline | (rng.random(len(people)) < 0.7)),
            "industry": _look_up([industry.name for industry in INDUSTRIES], people.industry).where(headline),
            "email": called.handle + member.str[1:] + "@example.com",
            "profile_url": "https://example.com/people/" + member,
            "discoverable": np.where(rng.random(len(people)) < 0.02, "false", "true"),
        }
    )


def jobs_table(jobs: pd.DataFrame, companies: pd.DataFrame, descriptions: list[str]) -> pd.DataFrame:
    place = _look_up([f"{city['name']}, {city['country']}" for city in CITIES], jobs.city)
    return pd.DataFrame(
        {
            "id": ids("j", jobs.index),
            "title": jobs.title,
            "description": descriptions,
            "company": _look_up(companies.name.tolist(), jobs.company),
            "locations": place.mask(jobs.remote, "Remote"),
            "industry": _look_up([industry.name for industry in INDUSTRIES], jobs.industry),
            "posted_at": written(jobs.posted),
            "status": np.where(jobs.open, "open", "closed"),
        }
    )


def employment_table(people: pd.DataFrame, posts: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    needed = np.where(posts.duplicated("person", keep="last"), Profile.FULL, Profile.BRIEF)
    posts = posts[people.profile.to_numpy()[posts.person] >= needed].reset_index(drop=True)
    return pd.DataFrame(
        {
            "member_id": ids("m", posts.person),
            "company": _look_up(companies.name.tolist(), posts.company),
            "title": posts.title,
            "start": written(posts.start, "M"),
            "end": written(posts.end, "M").where(posts.end < TODAY),
        }
    )


def education_table(people: pd.DataFrame) -> pd.DataFrame:
    people = people[people.profile >= Profile.BRIEF].reset_index(names="person")
    return pd.DataFrame(
        {
            "member_id": ids("m", people.person),
            "school": people.school_name,
            "degree": people.postgraduate.map({True: "Master's in ", False: "Bachelor's in "})
            + people.subject,
            "start": written(people.enrolled, "Y"),
            "end": written(people.graduated, "Y"),
        }
    )
