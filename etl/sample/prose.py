"""Profile summaries and job descriptions, put together from the vocabulary's sentences."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.dates import TODAY, YEAR
from etl.sample.draws import one_of, shuffled
from etl.sample.vocabulary import CITIES, PHRASES, ROLES

_DUTIES = np.array([role.duties for role in ROLES], dtype=object)
_CITIES = np.array([city["name"] for city in CITIES], dtype=object)


def summaries(rng: Generator, people: pd.DataFrame, core: np.ndarray, companies: pd.DataFrame) -> list[str]:
    years = (TODAY - people.graduated) // YEAR
    return _compose(
        rng,
        PHRASES["summary"],
        **_facts(rng, people, core, companies),
        subject=people.subject.to_numpy(),
        town=people.town.to_numpy(),
        experience=np.where(years > 1, years.astype(str) + " years", "a year"),
    )


def descriptions(rng: Generator, jobs: pd.DataFrame, core: np.ndarray, companies: pd.DataFrame) -> list[str]:
    return _compose(
        rng,
        PHRASES["description"],
        **_facts(rng, jobs, core, companies),
        business=companies.business.to_numpy()[jobs.company],
        subject=np.array([role.subjects[0] for role in ROLES], dtype=object)[jobs.role],
        where=np.where(jobs.remote, "remotely", "in " + _CITIES[jobs.city]),
        seniority=one_of(rng, PHRASES["seniority"], jobs.rung),
    )


def _facts(
    rng: Generator, rows: pd.DataFrame, core: np.ndarray, companies: pd.DataFrame
) -> dict[str, np.ndarray]:
    """What can be said of a person and of a job alike."""
    role, title = rows.role.to_numpy(), rows.title.to_numpy()
    duties = _DUTIES[role[:, None], shuffled(rng, np.ones(_DUTIES.shape[1]), len(rows))]
    return {
        "title": title,
        "a_title": np.where(rows.title.str.match("[AEIO]"), "an " + title, "a " + title),
        "company": companies.name.to_numpy()[rows.company],
        "city": _CITIES[rows.city],
        **{f"duty{n + 1}": duties[:, n] for n in range(3)},
        **{f"skill{n + 1}": core[:, n] for n in range(3)},
    }


def _compose(rng: Generator, slots: list[list[str]], **facts: np.ndarray) -> list[str]:
    """A text for each row of `facts`, with one sentence from each slot."""
    sentences = [rng.choice(np.array(slot, dtype=object), len(facts["title"])) for slot in slots]
    templates = (" ".join(filter(None, chosen)) for chosen in zip(*sentences, strict=True))
    rows = (dict(zip(facts, values, strict=True)) for values in zip(*facts.values(), strict=True))
    return list(map(str.format_map, templates, rows))
