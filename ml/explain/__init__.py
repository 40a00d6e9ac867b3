"""Why a pair has its score, worked out by the model that made it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from graphdb.schema import MEMBER
from ml.explain.connections import Carried, carried
from ml.explain.skills import Skills, compare_skills
from ml.explain.words import Word, attended_words
from ml.matcher import Ranking

TOPICS = {
    "title": "Title",
    "text": "Profile text",
    "skills": "Skills",
    "history": "Similar jobs applied to",
    "declines": "Declines",
    "peers": "Who else applied",
    "network": "Connections",
    "company": "Ties to the company",
    "industry": "Industry",
    "distance": "Distance",
    "activity": "Recent activity",
    "profile": "Profile detail",
    "demand": "Interest in the job",
    "csagnn": "CSAGNN",
    "whin": "WHIN embedding",
    "baseline": "Baseline",
}
"""What people are told for each first part of a signal's name."""


@dataclass(frozen=True)
class Explanation:
    score: float
    csagnn_score: float | None
    contributions: dict[str, float]
    """By topic, largest first. They add up to `score`."""
    skills: Skills
    profile: str
    """The text that the models read."""
    words: list[Word]
    """What CSAGNN's attention weighed in `profile`, heaviest first."""
    connections: Carried


def explain(ranking: Ranking, member: int) -> Explanation:
    """For a member's row, in a ranking of members for one job."""
    pair = ranking.finder.pairs(np.array([0]), np.array([[member]]))
    if trained := ranking.matcher.model.card.report.csagnn_trained:
        pair = ranking.networks.add(pair)
    topics: dict[str, float] = defaultdict(float)
    for signal, part in ranking.ranker.contributions(pair).items():
        topics[TOPICS[signal.partition(".")[0]]] += float(part[0])
    return Explanation(
        score=float(ranking.ranker.score(pair)[0, 0]),
        csagnn_score=float(pair.values["csagnn"][0, 0]) if trained else None,
        contributions={
            topic: topics[topic] for topic in sorted(topics, key=lambda t: -topics[t]) if topics[topic]
        },
        skills=compare_skills(ranking.matcher.evidence, ranking.pool.jobs, member),
        profile=ranking.pool.snapshot.nodes[MEMBER]["text"][member],
        words=attended_words(ranking.networks, member) if trained else [],
        connections=carried(ranking, pair),
    )
