import numpy as np
import pandas as pd
import pytest

from graphdb.schema import CONNECTED_TO, JOB, MASTERS, MEMBER, REQUIRES, SKILL
from ml.config import ModelName
from ml.explain import explain
from ml.explain.skills import Skills, compare_skills
from ml.matcher import Matcher
from ml.signals import Evidence


def ranking_for(matcher, job, model=ModelName.ranker):
    return matcher.ranking(JOB, matcher.snapshot.jobs(np.array([job])), model)


@pytest.mark.parametrize("model", ModelName)
def test_contributions_add_up_to_the_listed_score(matcher, model):
    ranking = ranking_for(matcher, 20, model)
    for listed in pd.concat(ranking.lists(5)).itertuples():
        why = explain(ranking, int(listed.member_id[-4:]))
        assert sum(why.contributions.values()) == pytest.approx(listed.score, abs=1e-4)
        assert (why.score, why.csagnn_score) == pytest.approx((listed.score, listed.csagnn_score), abs=1e-4)


def test_attended_words_are_words_of_the_profile(matcher):
    why = explain(ranking_for(matcher, 20), 7)
    assert {"software", "developer"} <= {word.text for word in why.words}
    assert all(why.profile[word.start : word.end] == word.text for word in why.words)
    assert 0 < sum(word.weight for word in why.words) <= 1.001
    assert explain(ranking_for(matcher, 20), 1).words == []


@pytest.mark.parametrize("model", ModelName)
def test_removing_the_named_connection_costs_more_than_removing_a_random_one(matcher, model):
    """Each is really removed from the graph, and everything is worked out again."""
    snapshot, rng = matcher.snapshot, np.random.default_rng(0)
    ends = snapshot.links(CONNECTED_TO)[["source", "target"]].to_numpy()

    def score_without(job, member, other):
        kept = (ends != sorted([member, other])).any(axis=1)
        changed = Matcher(matcher.model, matcher.material, snapshot.keeping({CONNECTED_TO: kept}))
        return explain(ranking_for(changed, job, model), member).score

    named, random = [], []
    for member in range(0, 96, 8):
        job = next(j for j in range(6 + member % 6, 90, 6) if not matcher.evidence.applied[member, j])
        why = explain(ranking_for(matcher, job, model), member)
        if top := next(iter(why.connections.effects), None):
            anyone = rng.choice(snapshot.matrix(CONNECTED_TO)[[member]].indices)
            named.append(why.score - score_without(job, member, int(top[-4:])))
            random.append(why.score - score_without(job, member, anyone))
    assert len(named) >= 8
    assert np.mean(named) > max(0, np.mean(random))


def test_skills_are_met_related_missing_or_inferred(make_snapshot):
    names = ["SQL", "Postgres", "MySQL", "Welding"]
    snapshot = make_snapshot(
        {MEMBER: [{}] * 8, JOB: [{}], SKILL: [{"titles": [name]} for name in names]},
        {
            REQUIRES: [(0, 0), (0, 1), (0, 3)],
            MASTERS: [(0, 0), (0, 2), (1, 1), (1, 2), (2, 1), (2, 2), *((m, 3) for m in range(3, 8))],
            CONNECTED_TO: [(0, 2), (0, 3), (0, 4)],
        },
    )
    skills = compare_skills(Evidence(snapshot, None, 0), snapshot.jobs(np.array([0])), 0)
    assert skills == Skills(["SQL"], {"Postgres": "MySQL"}, ["Welding"], {"Welding": 2})
