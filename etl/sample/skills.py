"""Who lists which skills: the core of a role, a long tail of specialisms, and a few general ones."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.draws import Urns, shuffled, weighted
from etl.sample.vocabulary import INDUSTRIES, PHRASES, ROLES

_CORE = np.array([role.skills for role in ROLES], dtype=object)
_GENERAL = np.array(PHRASES["general_skills"], dtype=object)


def core_skills(rng: Generator, role: np.ndarray) -> np.ndarray:
    """(owners, skills of a role): the role's skills in the order in which each owner would name them."""
    return _CORE[role[:, None], shuffled(rng, 1 / (np.arange(_CORE.shape[1]) + 1), len(role))]


def draw_skills(
    rng: Generator, count: int, role: np.ndarray, core: np.ndarray, full: np.ndarray
) -> pd.DataFrame:
    """`owner` and `skill`, using `count` skills. Owners that are not `full` list one or two."""
    listed = np.where(full, rng.integers(3, 8, len(role)), rng.integers(1, 3, len(role)))
    owner, place = np.nonzero(np.arange(core.shape[1]) < listed[:, None])

    rare = _specialisms(rng, count - len({*_CORE.flat, *_GENERAL}))
    specialist = np.repeat(np.arange(len(role)), rng.poisson(1.3 * full))
    specialism = Urns(rare.role, 1 / (rare.place + 5)).draw(rng, role[specialist])
    unused = rare.drop(specialism)
    generalist = np.repeat(np.arange(len(role)), rng.poisson(0.8 * full))
    parts = [
        (owner, core[owner, place]),
        (specialist, rare.skill.to_numpy()[specialism]),
        (Urns(role, full).draw(rng, unused.role), unused.skill.to_numpy()),
        (generalist, _GENERAL[weighted(rng, 1 / (np.arange(len(_GENERAL)) + 2), len(generalist))]),
    ]
    rows = pd.concat(pd.DataFrame({"owner": owners, "skill": skills}) for owners, skills in parts)
    rows = rows.drop_duplicates().sort_values("owner", kind="stable", ignore_index=True)
    return rows.assign(skill=rows.skill.str[:1].str.upper() + rows.skill.str[1:])


def _specialisms(rng: Generator, count: int) -> pd.DataFrame:
    """`count` rare skills, shared evenly among the roles. `place` ranks them in a role, short names first."""
    rows = []
    for number, role in enumerate(ROLES):
        short = [" ".join(words) for words in product(role.topics, role.activities)]
        long = [" ".join(words) for words in product(short, INDUSTRIES[role.industry].settings)]
        names = [*rng.permutation(short).tolist(), *rng.permutation(long).tolist()]
        rows += [(place, number, name) for place, name in enumerate(names)]
    rare = pd.DataFrame(sorted(rows), columns=["place", "role", "skill"])
    folded = rare.skill.str.lower()
    taken = folded.duplicated() | folded.isin([skill.lower() for skill in (*_CORE.flat, *_GENERAL)])
    return rare[~taken].head(count).reset_index(drop=True)
