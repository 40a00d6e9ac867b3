"""What takes over on a very large graph, made to take over on a small one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from graphdb.schema import JOB, MEMBER, SIDES
from ml import matrices, probing
from ml.matcher import Matcher
from ml.neural import sampler, texts
from ml.pool import Pool
from ml.ranker.pairs import Pairs
from ml.ranker.ranker import Ranker

TOWNS = [["Berlin"], ["Paris"], ["Berlin", "Madrid"], [], ["Remote"], ["Potsdam"]]


def placed(snapshot, rng):
    """With locations, and some members who are not discoverable."""
    nodes = dict(snapshot.nodes)
    for side in SIDES:
        towns = [TOWNS[n] for n in rng.integers(len(TOWNS), size=snapshot.count(side))]
        nodes[side] = nodes[side].assign(locations=towns)
    nodes[MEMBER] = nodes[MEMBER].assign(listed=rng.random(snapshot.count(MEMBER)) > 0.1)
    return replace(snapshot, nodes=nodes)


@pytest.fixture(scope="module")
def large(matcher, make_market, make_material):
    return Matcher(
        matcher.model, make_material(placed(make_market(1200, 1200, 5000), np.random.default_rng(0)))
    )


@pytest.fixture
def small_groups(monkeypatch):
    monkeypatch.setattr(probing, "_GROUP_SIZE", 40)
    monkeypatch.setattr(probing, "_SHORTLIST_SHARE", 4)


def rough(matcher, side):
    return matcher.ranking(side, config=matcher.material.config.model_copy(update={"exact_pairs": 0}))


@pytest.mark.parametrize("side", SIDES, ids=lambda side: side.label)
def test_approximate_lists_are_nearly_the_exact_ones_from_a_part_of_the_pool(large, small_groups, side):
    ranking = rough(large, side)
    found, exact = (pd.concat(r.lists(10, csagnn=False)) for r in (ranking, large.ranking(side)))
    both = found.merge(exact, on=["job_id", "member_id"])

    assert len(found) == len(exact)
    assert len(both) > 0.9 * len(exact)
    assert (both["too_far_x"] == both["too_far_y"]).all()
    assert np.mean([len(own) for own in ranking.shortlists._targets]) < 0.6 * ranking.pool.width


def test_shortlists_follow_a_blend_that_prizes_nearness(large, monkeypatch):
    monkeypatch.setattr(probing, "_GROUP_SIZE", 20)
    monkeypatch.setattr(probing, "_SHORTLIST_SHARE", 40)
    monkeypatch.setattr("ml.ranker.shortlists._LEADERS", 1)
    ranking = replace(rough(large, JOB), ranker=Ranker(blend={"title.meaning": 1, "distance.nearness": 20}))
    towns = large.snapshot.nodes[MEMBER]["locations"].to_numpy()
    parisian = np.flatnonzero(ranking.pool.jobs.table["locations"].map(["Paris"].__eq__))
    groups = np.unique(ranking.shortlists.group[parisian])
    chosen = np.concatenate([ranking.shortlists._targets[group] for group in groups])
    assert np.mean([own == ["Paris"] for own in towns[chosen]]) > 0.5


def test_an_approximate_list_is_the_same_whatever_is_asked_with_it(large, small_groups):
    asked = np.array([900, 3, 411, 12])
    every = Pairs.join(list(rough(large, JOB).finalists(10)))
    few, among_all = next(rough(large, JOB).finalists(10, asked)), every.rows(every.queries.argsort()[asked])

    assert few.queries.tolist() == asked.tolist()
    assert few.values["score"] == pytest.approx(among_all.values["score"], abs=1e-4)


def test_a_list_that_its_shortlist_cannot_fill_is_found_exactly(large, monkeypatch):
    monkeypatch.setattr("ml.ranker.shortlists._LEADERS", 1)
    monkeypatch.setattr(probing, "_SHORTLIST", 3)
    asked = np.arange(20)
    found, exact = (next(r.lists(10, asked, csagnn=False)) for r in (rough(large, JOB), large.ranking(JOB)))
    pd.testing.assert_frame_equal(found, exact)


def test_rough_nearest_finds_most_of_the_nearest(small_groups, monkeypatch):
    rng = np.random.default_rng(0)
    topics = rng.random((12, 300)) < 0.05
    points = topics[rng.integers(12, size=2500)] * rng.random((2500, 300), np.float32)
    queries, targets = (matrices.unit_rows(sparse.csr_array(p)) for p in (points[:400], points[400:]))
    queries = queries[np.r_[:400, :100]]
    exact = matrices.nearest(queries, targets, 20)
    assert (probing.roughly_nearest(queries, targets, 20) != exact).nnz == 0

    monkeypatch.setattr(probing, "EXACT_PAIRS", 0)
    assert probing.roughly_nearest(queries, targets, 20).multiply(exact).nnz > 0.9 * exact.nnz


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.sampled_from(SIDES), st.booleans())
def test_counting_by_location_equals_counting_every_pair(matcher, seed, side, narrowed):
    rng = np.random.default_rng(seed)
    snapshot = placed(matcher.snapshot, rng)
    pool = Pool(snapshot, snapshot.jobs(np.arange(5, 70)), side, matcher.material.config)
    pool = replace(pool, among=rng.random(pool.width) < 0.5) if narrowed else pool
    queries = rng.permutation(60)
    assert (pool.count_wanted(queries, within_reach=True) == pool.allowed(queries).sum(axis=1)).all()
    assert (pool.too_far(queries) == (pool.wanted(queries) > pool.allowed(queries)).sum(axis=1)).all()


def test_csagnn_scores_the_same_without_a_table_of_jobs_by_members(matcher, monkeypatch):
    side, rng = matcher.scene.job_side(matcher.open_jobs), np.random.default_rng(0)
    pairs = rng.integers(90, size=500), rng.integers(240, size=500)
    expected = matcher.model.csagnn.score(matcher.scene, side, *pairs)
    monkeypatch.setattr(sampler, "TABLE_CELLS", 0)
    assert matcher.model.csagnn.score(matcher.scene, side, *pairs) == pytest.approx(expected, abs=1e-4)


def test_mapped_tokens_are_the_same_and_leave_no_file(matcher, monkeypatch, tmp_path):
    monkeypatch.setattr(texts, "MAPPED_BYTES", 0)
    monkeypatch.setattr(texts, "_CHUNK", 100)
    mapped = replace(matcher.material.texts, scratch=tmp_path).profiles(matcher.model.whin, 8)

    torch.testing.assert_close(vars(mapped), vars(matcher.scene.profiles))
    assert not mapped.tokens.untyped_storage().resizable()
    assert not any(tmp_path.iterdir())
