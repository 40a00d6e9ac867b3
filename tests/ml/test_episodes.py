import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphdb.schema import (
    APPLIED_TO,
    CO_APPLIED,
    CO_APPLY,
    COMPANY,
    CONNECTED_TO,
    JOB,
    MEMBER,
    RELATIONS,
    WORKED_AT,
)
from ml.episodes import episodes
from ml.neural.pretraining import split_links


@settings(derandomize=True, deadline=None, max_examples=12)
@given(dated=st.booleans(), seed=st.integers(0, 99))
def test_a_target_is_in_no_part_of_its_context(make_market, dated, seed):
    market = make_market(60, 30, 120, dated, seed=seed)
    market.matrix(CO_APPLY)  # a cached matrix must not carry over
    found = episodes(market, 4, np.random.default_rng(seed))
    assert len(found) == 4
    assert sum(episode.targets for episode in found).max() == 1
    for episode in found:
        applied = episode.context.matrix(APPLIED_TO)
        assert episode.targets.nnz and not episode.targets.multiply(applied).nnz
        assert not (episode.context.matrix(CO_APPLY) > applied @ applied.T).nnz
        assert not (episode.context.matrix(CO_APPLIED) > applied.T @ applied).nnz


def test_with_dates_the_context_is_the_past(make_market):
    market = make_market(dated=True)
    links = market.links(APPLIED_TO)
    for episode in episodes(market, 3, np.random.default_rng(0)):
        asked = links["start"][episode.targets[links["source"].to_numpy(), links["target"].to_numpy()] > 0]
        assert episode.context.links(APPLIED_TO)["start"].max() < asked.min()


def test_the_past_lacks_later_connections_and_roles(make_snapshot):
    past = make_snapshot(
        {MEMBER: [{}] * 3, COMPANY: [{}] * 3},
        {CONNECTED_TO: [(0, 1, 20), (0, 2)], WORKED_AT: [(0, 0, 1, 5), (0, 1, 5, 30), (0, 2, 30, np.inf)]},
    ).before(10)
    assert past.links(CONNECTED_TO)["target"].tolist() == [2]
    assert past.links(WORKED_AT)[["target", "end"]].to_numpy().tolist() == [[0, 5], [1, np.inf]]


@pytest.mark.parametrize(("open_jobs", "new"), [(range(20, 40), True), (range(20), False)])
def test_without_dates_jobs_are_new_in_training_if_they_are_in_serving(make_snapshot, open_jobs, new):
    snapshot = make_snapshot(
        {MEMBER: [{}] * 10, JOB: [{"listed": job in open_jobs} for job in range(40)]},
        {APPLIED_TO: [(member, job) for member in range(10) for job in range(20)]},
    )
    for episode in episodes(snapshot, 3, np.random.default_rng(0)):
        applicants = episode.context.matrix(APPLIED_TO).sum(axis=0)[episode.targets.indices]
        assert ((applicants == 0) == new).all()


def test_pre_training_hides_links_of_all_nine_relations_in_both_directions(make_market):
    split = split_links(make_market(), 0.2, np.random.default_rng(0))
    assert set(split.hidden) == set(RELATIONS)
    for relation, (sources, targets) in split.hidden.items():
        assert not split.visible.matrix(relation)[sources, targets].any()
