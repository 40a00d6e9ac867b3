from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import ndcg_score

from graphdb.schema import APPLIED_TO, JOB
from ml.explain import TOPICS
from ml.matcher import Matcher
from ml.ranker import fitting
from ml.ranker.examples import Examples
from ml.ranker.pairs import Pairs
from ml.ranker.ranker import FIXED_BLEND
from ml.signals import signals


def examples(rule, seed, queries=300, width=30):
    """Random signals `a`, `b` and `csagnn`. Each query's one hit is where `rule` of them is highest."""
    rng = np.random.default_rng(seed)
    values = {name: rng.random((queries, width), np.float32) for name in ("a", "b", "csagnn")}
    targets, rows = np.tile(np.arange(width), (queries, 1)), np.arange(queries)
    best = {name: np.ones((queries, 1), np.float32) for name in values}
    hits = sparse.csr_array(np.eye(width, dtype=np.float32)[rule(**values).argmax(axis=1)])
    return Examples(Pairs(rows, rows * 0, targets, targets >= 0, values, best), hits)


def fitted(rule, validation_rule=None):
    training, validation = examples(rule, 0), examples(validation_rule or rule, 1)
    del training.pairs.values["csagnn"]
    return fitting.fit_ranker(training, validation, lambda pairs: pairs, seed=0)


def test_ndcg_agrees_with_scikit_learn():
    found = examples(lambda a, b, csagnn: a + b, 0)
    scores = found.pairs.values["a"]
    assert found.ndcg(scores).mean() == pytest.approx(ndcg_score(found.hits, scores, k=10))


def test_trees_learn_what_a_blend_cannot_and_their_parts_add_up():
    def rule(a, b, csagnn):
        return np.cos(12 * a) + b

    ranker, _, report = fitted(rule)
    assert "trees" in report.parts
    fresh = examples(rule, 2)
    assert (
        fresh.ndcg(ranker.score(fresh.pairs)).mean() > fresh.ndcg(ranker.blended(fresh.pairs)).mean() + 0.03
    )
    assert np.allclose(
        sum(ranker.contributions(fresh.pairs).values()), ranker.score(fresh.pairs).ravel(), atol=1e-4
    )


def test_a_network_gets_weight_only_where_it_helps():
    assert fitted(lambda a, b, csagnn: a + csagnn)[0].neural["csagnn"] > 0
    assert not fitted(lambda a, b, csagnn: a + b)[0].neural


def test_the_best_signal_ranks_alone_where_fusion_does_not_hold_up():
    ranker, _, report = fitted(lambda a, b, csagnn: a + 0.7 * b, lambda a, b, csagnn: a)
    assert (ranker.blend, ranker.trees, report.parts) == ({"a/best": 1}, "", ["a"])


def test_every_signal_has_a_topic_and_the_fixed_blend_names_real_ones(matcher):
    names = {signal.name for signal in signals(matcher.evidence, matcher.snapshot.jobs(np.arange(90)))}
    assert {name.partition(".")[0] for name in names} <= set(TOPICS)
    assert {name.partition("/")[0] for name in FIXED_BLEND} - names == {"industry.same", "distance.nearness"}


def test_a_narrow_filter_fills_the_list_and_changes_no_score(matcher):
    job, among = matcher.snapshot.jobs(np.array([12])), np.arange(240) % 6 == 3
    everyone = pd.concat(matcher.ranking(JOB, job).lists(240)).set_index("member_id")["score"]
    narrowed = pd.concat(matcher.ranking(JOB, job, among=among).lists(10))
    assert (narrowed["member_id"].str[-4:].astype(int) % 6).tolist() == [3] * 10
    assert np.allclose(narrowed["score"], everyone[narrowed["member_id"]], atol=1e-4)


def test_an_application_is_no_evidence_for_itself(matcher):
    """Who the job's applicants are makes no difference to anyone's score."""
    links = matcher.snapshot.links(APPLIED_TO)
    one_less = np.arange(len(links)) != np.flatnonzero(links["target"] == 12)[0]
    other = Matcher(matcher.model, matcher.material, matcher.snapshot.keeping({APPLIED_TO: one_less}))
    job = matcher.snapshot.jobs(np.array([12]))
    ours, theirs = (pd.concat(m.forgetting(JOB, 12).ranking(JOB, job).lists(240)) for m in (matcher, other))
    assert len(ours) == 240
    assert ours.equals(theirs)


def test_a_job_from_outside_ranks_as_it_does_inside(matcher):
    fresh = matcher.forgetting(JOB, 12)
    inside = fresh.snapshot.jobs(np.array([12]))
    ours, theirs = (
        pd.concat(fresh.ranking(JOB, j).lists(20)) for j in (inside, replace(inside, rows=np.array([-1])))
    )
    assert np.allclose(ours[["score", "csagnn_score"]], theirs[["score", "csagnn_score"]], atol=1e-3)
