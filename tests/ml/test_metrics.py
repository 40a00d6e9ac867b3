import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics as reference

from ml.evaluation import metrics
from ml.evaluation.estimates import Estimate, mark_lists, over_seeds, weighings

seeded = settings(derandomize=True, deadline=None, max_examples=40)
tied_pairs = st.lists(st.tuples(st.integers(-3, 3), st.booleans()), max_size=40).map(
    lambda pairs: tuple(map(np.array, zip(*pairs, (0.0, True), (0.5, False), strict=True)))
)
targets = st.integers(0, 149)


def marks_of(ranked, relevant):
    table = np.array([[*row[:100], *[-1] * (100 - len(row))] for row in ranked])
    wanted = sparse.csr_array(np.array([np.isin(np.arange(150), list(own)) for own in relevant], float))
    marks = mark_lists(table, {"all": wanted}, weighings(len(ranked), np.random.default_rng(0)))
    return {metric: estimate.value for (_, metric), estimate in marks.items()}


@seeded
@given(tied_pairs, st.integers(-3, 3))
def test_pair_metrics_agree_with_scikit_learn_under_any_weighing(pairs, threshold):
    scores, labels = pairs
    weights = weighings(len(scores), np.random.default_rng(0))[:2]
    found = metrics.of_pairs(scores, labels, weights, threshold)
    for row, weight in enumerate([None, weights[1]]):
        assert {metric: values[row] for metric, values in found.items()} == pytest.approx(
            {
                "auc": reference.roc_auc_score(labels, scores, sample_weight=weight),
                "ap": reference.average_precision_score(labels, scores, sample_weight=weight),
                "accuracy": reference.accuracy_score(labels, scores >= threshold, sample_weight=weight),
                "f1": reference.f1_score(labels, scores >= threshold, sample_weight=weight),
            }
        )


@seeded
@given(tied_pairs)
def test_no_score_is_a_better_threshold_than_the_best(pairs):
    scores, labels = pairs
    accuracy = {level: np.mean((scores >= level) == labels) for level in scores}
    assert accuracy[metrics.best_threshold(scores, labels)] == max(accuracy.values())


@seeded
@given(st.permutations(range(150)), st.sets(targets, min_size=1, max_size=130))
def test_ndcg_agrees_with_scikit_learn(ranked, relevant):
    gains, scores = [np.isin(ranked, list(relevant))], [-np.arange(150)]
    for depth in (10, 100):
        expected = reference.ndcg_score(gains, scores, k=depth)
        assert marks_of([ranked], [relevant])[f"ndcg@{depth}"] == pytest.approx(expected)


@seeded
@given(
    st.lists(st.tuples(st.lists(targets, unique=True), st.sets(targets, min_size=1)), min_size=1, max_size=5)
)
def test_list_metrics_follow_their_definitions_and_an_empty_list_scores_zero(queries):
    def defined(ranked, relevant):
        ranks = [rank for rank, target in enumerate(ranked[:100], 1) if target in relevant]
        best = sum(1 / math.log2(rank + 1) for rank in range(1, 11) if rank <= len(relevant))
        gain = sum(1 / math.log2(rank + 1) for rank in ranks if rank <= 10)
        recalls = [len(relevant.intersection(ranked[:depth])) / len(relevant) for depth in (10, 100)]
        return gain / best, *recalls, 1 / min(ranks, default=math.inf)

    found = marks_of(*zip(*queries, strict=True))
    expected = np.mean([defined(*query) for query in queries], axis=0)
    assert [found[m] for m in ("ndcg@10", "recall@10", "recall@100", "mrr@100")] == pytest.approx(expected)


def mean_of(values, weights):
    return Estimate((weights @ values / weights.sum(axis=1))[None], len(values))


def test_an_interval_covers_the_truth_about_as_often_as_it_claims():
    rng = np.random.default_rng(0)
    intervals = [mean_of(rng.random(80) < 0.3, weighings(80, rng)).interval for _ in range(300)]
    assert 0.9 < np.mean([low < 0.3 < high for low, high in intervals]) < 0.99


def test_a_paired_difference_shows_what_overlapping_intervals_hide():
    rng = np.random.default_rng(0)
    values, weights = rng.random(100), weighings(100, rng)
    worse, better = mean_of(values, weights), mean_of(values + rng.random(100) / 50, weights)
    assert better.interval[0] < worse.interval[1]
    assert (better - worse).interval[0] > 0


def test_seeds_widen_an_interval_and_few_queries_have_none():
    weights = weighings(20, np.random.default_rng(0))
    runs = [{("all", "auc"): mean_of(np.full(20, value), weights)} for value in (0.6, 0.8)]
    pooled = over_seeds(runs)["all", "auc"]
    assert (pooled.value, *pooled.interval) == pytest.approx((0.7, 0.6, 0.8))
    assert mean_of(np.ones(3), weights[:, :3]).interval is None
