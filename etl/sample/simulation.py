"""From a size and a seed to the eight input tables."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample import prose, tables
from etl.sample.applications import draw_applications
from etl.sample.careers import draw_careers
from etl.sample.dates import written
from etl.sample.draws import weighted
from etl.sample.market import draw_companies, draw_jobs, draw_people
from etl.sample.network import draw_connections
from etl.sample.sizes import SIZES
from etl.sample.skills import core_skills, draw_skills
from etl.sample.tables import Profile, ids
from graphdb.errors import NearhireError


def simulate(size: str, seed: int) -> dict[str, pd.DataFrame]:
    """The input tables of a synthetic labour market, by name."""
    if size not in SIZES:
        raise NearhireError(f"There is no sample size {size!r}. Choose one of: {', '.join(SIZES)}.")
    if seed < 0:
        raise NearhireError(f"The seed is {seed}. Choose a whole number from 0 up.")
    scale, rng = SIZES[size], np.random.default_rng(seed)

    companies = draw_companies(rng, scale)
    people = draw_people(rng, scale)
    posts = draw_careers(rng, people, companies)
    people = people.join(posts.groupby("person")[["company", "rung", "title"]].last())
    people["profile"] = weighted(rng, [20, 15, 20, 45], len(people))
    jobs = draw_jobs(rng, scale, companies)
    connections = draw_connections(rng, scale.connections, people, posts)
    applications = draw_applications(rng, scale.applications, people, posts, jobs, connections)
    member_core, job_core = (core_skills(rng, rows.role.to_numpy()) for rows in (people, jobs))

    return {
        "members": tables.members_table(rng, people, prose.summaries(rng, people, member_core, companies)),
        "jobs": tables.jobs_table(jobs, companies, prose.descriptions(rng, jobs, job_core, companies)),
        "connections": pd.DataFrame(
            {
                "member_id": ids("m", connections.one),
                "other_id": ids("m", connections.other),
                "connected_at": written(connections.day),
            }
        ),
        "applications": pd.DataFrame(
            {
                "member_id": ids("m", applications.person),
                "job_id": ids("j", applications.job),
                "applied_at": written(applications.day),
                "label": applications.label,
            }
        ),
        **_skill_tables(rng, scale.skills, people, jobs, np.vstack([member_core, job_core])),
        "employment": tables.employment_table(people, posts, companies),
        "education": tables.education_table(people),
    }


def _skill_tables(
    rng: Generator, count: int, people: pd.DataFrame, jobs: pd.DataFrame, core: np.ndarray
) -> dict[str, pd.DataFrame]:
    """Members and jobs draw together, jobs numbered last, so that between them they use every skill."""
    profile = np.append(people.profile, np.full(len(jobs), Profile.FULL))
    rows = draw_skills(rng, count, np.append(people.role, jobs.role), core, profile == Profile.FULL)
    rows = rows[profile[rows.owner] >= Profile.BRIEF]
    held = rows[rows.owner < len(people)].reset_index(drop=True)
    asked = rows[rows.owner >= len(people)].reset_index(drop=True)
    return {
        "member_skills": pd.DataFrame({"member_id": ids("m", held.owner), "skill": held.skill}),
        "job_skills": pd.DataFrame({"job_id": ids("j", asked.owner - len(people)), "skill": asked.skill}),
    }
