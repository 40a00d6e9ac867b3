"""Where each person has worked since graduating, and as what."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.dates import TODAY, YEAR
from etl.sample.draws import Urns, weighted
from etl.sample.market import local, title_of

_YEARS_TO_RUNG = [2, 6, 11]


def draw_careers(rng: Generator, people: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    """A row for each post, in order of person and time. A post still held ends today."""
    posts = _periods(rng, people)
    holder = people.take(posts.person).reset_index(drop=True)
    earlier = posts.duplicated("person", keep="last")

    nearby = Urns(local(companies.industry, companies.city), companies.weight)
    anywhere = Urns(companies.industry, companies.weight)
    posts["company"] = np.where(
        rng.random(len(posts)) < np.where(earlier, 0.35, 0.03),
        anywhere.draw(rng, holder.industry),
        nearby.draw(rng, local(holder.industry, holder.city)),
    )

    # Few people go back to an employer that they left.
    left = posts.company != posts.company.shift(-1)
    returned_to = left & posts.duplicated(["person", "company"], keep="last")
    posts.loc[returned_to, "company"] = anywhere.draw(rng, holder.industry[returned_to])

    pace = rng.lognormal(0, 0.2, len(people))[posts.person]
    ceiling = weighted(rng, [0, 20, 50, 30], len(people))[posts.person]
    years = ((posts.start + posts.end) / 2 - holder.graduated) / YEAR
    posts["rung"] = np.minimum(np.searchsorted(_YEARS_TO_RUNG, years * pace), ceiling)
    posts["title"] = title_of(rng, holder.role, posts.rung)

    # Staying on the same rung at the same company is one post.
    same = posts[["person", "company", "rung"]]
    spell = (same != same.shift()).any(axis=1).cumsum()
    return posts.groupby(spell).first().assign(end=posts.groupby(spell).end.last()).reset_index(drop=True)


def _periods(rng: Generator, people: pd.DataFrame) -> pd.DataFrame:
    """Each working life, cut into posts of about three years. A few people are between jobs."""
    first = people.graduated.to_numpy() + rng.integers(0, 90, len(people))
    last = TODAY - np.where(rng.random(len(people)) < 0.07, rng.integers(30, 150, len(people)), 0)
    cuts = rng.binomial((last - first) // (2 * YEAR), 0.65).clip(max=6)
    person = np.repeat(np.arange(len(people)), cuts + 1)
    length = pd.Series(rng.uniform(1, 3, len(person))).groupby(person)
    elapsed = length.cumsum()
    elapsed /= elapsed.groupby(person).transform("last")
    end = (first[person] + elapsed * (last - first)[person]).astype(int)
    start = end.groupby(person).shift().fillna(pd.Series(first[person])).astype(int)
    return pd.DataFrame({"person": person, "start": start, "end": end})
