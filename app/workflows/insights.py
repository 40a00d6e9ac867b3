"""The pool from above: which skills are scarce, where a job's talent is, and who knows the most people."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from app.workflows import matching, models
from app.workflows.requests import Request
from app.workspace import Workspace
from graphdb import market, people, revision
from graphdb.connection import Graph, Row
from graphdb.schema import JOB, MASTERS, MEMBER, REQUIRES, SKILL

_IN_DEMAND = 100
_MAPPED, _GROUPS = 500, 6
_BEST_MATCHES = 100


@dataclass(frozen=True)
class SkillMarket:
    skills: pd.DataFrame
    """By id, the most wanted first: `name`, the `people` who have it and the open `jobs` that ask for it."""
    people: int
    jobs: int

    def scarcest(self, top: int) -> pd.DataFrame:
        """Of the skills most asked for, those with the fewest `people_per_job`."""
        wanted = self.skills[self.skills["jobs"] > 0].head(_IN_DEMAND)
        return wanted.assign(people_per_job=wanted["people"] / wanted["jobs"]).nsmallest(
            top, "people_per_job"
        )


@dataclass(frozen=True)
class Talent:
    """A job's best matches. The counters say how many of them share each name."""

    size: int
    employers: Counter[str]
    schools: Counter[str]
    locations: Counter[str]
    insiders: list[Row]
    """Who at the job's company knows the most of them: headlines, each with a `count`."""
    connectors: list[Row]
    """The same, from anywhere."""


def skill_market(workspace: Workspace) -> SkillMarket:
    return _skill_market(workspace.graph, revision.current(workspace.graph))


def skill_map(workspace: Workspace) -> pd.DataFrame:
    """The commonest skills first, with `x` and `y` from a PCA of their embeddings, and a named `group`."""
    model = models.require_published(workspace)
    return _skill_map(workspace.graph, revision.current(workspace.graph), model.version, model.fingerprint)


def talent(workspace: Workspace, job_id: str, *, nearby: bool = False, top: int = 6) -> Talent:
    graph = workspace.graph
    matches = matching.for_job(workspace, job_id, Request(top=_BEST_MATCHES, location_filter=nearby))
    ids = [row["member_id"] for row in matches.rows]
    places = market.whereabouts(graph, ids)
    employers, schools, locations = (
        Counter(name for row in places for name in row[kind])
        for kind in ("employers", "schools", "locations")
    )
    insiders, connectors = (_counted(graph, market.knowing(graph, ids, top, job)) for job in (job_id, None))
    return Talent(len(ids), employers, schools, locations, insiders, connectors)


def best_connected(workspace: Workspace, top: int = 12) -> list[Row]:
    """Headlines, each with a `count` of connections."""
    return _counted(workspace.graph, market.best_connected(workspace.graph, top))


def _counted(graph: Graph, counts: dict[str, int]) -> list[Row]:
    return [row | {"count": counts[row["id"]]} for row in people.headlines(graph, list(counts))]


@lru_cache(maxsize=1)
def _skill_market(graph: Graph, _revision: str) -> SkillMarket:
    supply, demand = (
        pd.DataFrame(market.skill_counts(graph, relation), columns=["id", "name", "count"])
        for relation in (MASTERS, REQUIRES)
    )
    skills = (
        supply.rename(columns={"count": "people"})
        .merge(demand.rename(columns={"count": "jobs"}), on=["id", "name"], how="outer")
        .fillna({"people": 0, "jobs": 0})
        .astype({"people": int, "jobs": int})
        .sort_values(["jobs", "people", "id"], ascending=[False, False, True])
    )
    return SkillMarket(skills.set_index("id"), market.listed(graph, MEMBER), market.listed(graph, JOB))


@lru_cache(maxsize=1)
def _skill_map(graph: Graph, token: str, _version: str, _fingerprint: str) -> pd.DataFrame:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    skills = _skill_market(graph, token).skills
    commonest = (skills["people"] + skills["jobs"]).nlargest(_MAPPED).index.tolist()
    embeddings = market.embeddings(graph, SKILL, commonest)
    mapped = skills.loc[[id for id in commonest if id in embeddings]]
    distinct = len(set(map(tuple, embeddings.values())))
    if distinct < 3:
        return mapped.head(0)
    vectors = normalize(np.array([embeddings[id] for id in mapped.index]))
    x, y = PCA(2, random_state=0).fit_transform(vectors).T
    groups = KMeans(min(_GROUPS, distinct // 3), n_init=4, random_state=0).fit_predict(vectors)
    names = mapped["name"].groupby(groups).transform(lambda names: ", ".join(names.head(2)))
    return mapped.assign(x=x, y=y, group=names)
