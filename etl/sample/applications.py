"""Who came across which job, and whether they applied or declined."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.dates import FIRST_POSTING, TODAY
from etl.sample.draws import Urns, distinct, weighted
from etl.sample.market import local

_DAYS_OPEN = 30


def draw_applications(
    rng: Generator,
    count: int,
    people: pd.DataFrame,
    posts: pd.DataFrame,
    jobs: pd.DataFrame,
    connections: pd.DataFrame,
) -> pd.DataFrame:
    """`person`, `job`, `day` and `label`, in order of time, with each pair once."""
    days_left = (TODAY - jobs.posted.to_numpy()).clip(max=_DAYS_OPEN)
    unnoticed = jobs.open & (rng.random(len(jobs)) < 0.4)
    appeal = rng.lognormal(0, 0.7, len(jobs)) * days_left * ~unnoticed

    staff = posts[posts.end > FIRST_POSTING]
    insiders = Urns(staff.company, people.sociability.to_numpy()[staff.person])
    ends = connections[["one", "other"]].to_numpy()
    contacts = Urns(ends.ravel())
    searchers = [
        (Urns(of_people, people.restlessness), np.asarray(of_jobs))
        for of_people, of_jobs in [
            (local(people.role, people.city), local(jobs.role, jobs.city)),
            (people.role, jobs.role),
            (local(people.industry, people.city), local(jobs.industry, jobs.city)),
            (people.city, jobs.city),
        ]
    ]
    seekers, offers = people[["role", "industry", "city", "rung", "graduated"]], jobs.drop(columns="title")

    def propose(attempts: int) -> pd.DataFrame:
        job = weighted(rng, appeal, attempts)
        offer = offers.take(job).reset_index(drop=True)
        day = offer.posted + 1 + (days_left[job] * rng.random(attempts) ** 2).astype(int)

        # A job reaches a contact of somebody who works there, or else somebody who searches.
        insider = staff[["person", "start", "end"]].take(insiders.draw(rng, offer.company)).to_numpy().T
        link, side = np.divmod(contacts.draw(rng, insider[0]), 2)
        known_since = np.maximum(insider[1], connections.day.to_numpy()[link])
        referred = (rng.random(attempts) < 0.5) & (known_since < day) & (day <= insider[2])
        search = np.where(offer.remote, 1, weighted(rng, [55, 17, 16, 12], attempts))
        found = np.choose(search, [urns.draw(rng, of_jobs[job]) for urns, of_jobs in searchers])
        person = np.where(referred, ends[link, 1 - side], found)

        seeker = seekers.take(person).reset_index(drop=True)
        interest = _interest(seeker, offer, referred)
        answered = interest + rng.logistic(size=attempts) > 0
        colleague = (offer.company * len(people) + person).isin(staff.company * len(people) + staff.person)
        label = (interest + rng.logistic(size=attempts) > 0).astype(int)
        rows = pd.DataFrame({"person": person, "job": job, "day": day, "label": label})
        return rows.assign(pair=job * len(people) + person)[answered & ~colleague & (seeker.graduated < day)]

    return distinct(count, propose).sort_values(["day", "pair"]).drop(columns="pair").reset_index(drop=True)


def _interest(seeker: pd.DataFrame, offer: pd.DataFrame, referred: pd.Series) -> pd.Series:
    """The log-odds of answering at all, and then of that answer being yes. A step up beats a step down."""
    return (
        -4.2
        + 3.2 * (seeker.role == offer.role)
        + 1.0 * (seeker.industry == offer.industry)
        + 3.0 * ((seeker.city == offer.city) | offer.remote)
        - 1.5 * (offer.rung - seeker.rung - 0.2).abs()
        + 1.2 * referred
    )
