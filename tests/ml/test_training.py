import gc
import json
import weakref

import numpy as np
import pandas as pd
import pytest
import torch

from graphdb.errors import NearhireError
from graphdb.schema import APPLIED_TO, CONNECTED_TO, JOB, MEMBER, NODE_TYPES
from ml import training
from ml.config import ModelName
from ml.matcher import Matcher
from ml.model import Model
from ml.neural.scene import Scene
from ml.signals import Evidence
from ml.training import train


def lists(matcher, side=JOB, top=10, **options):
    return pd.concat(matcher.ranking(side, **options).lists(top), ignore_index=True)


def numbers(ids):
    return ids.str[-4:].astype(int)


def same_trade(found):
    """One in six by chance."""
    return (numbers(found["job_id"]) % 6 == numbers(found["member_id"]) % 6).mean()


@pytest.mark.parametrize("side", [JOB, MEMBER])
@pytest.mark.parametrize(("model", "least"), [(ModelName.ranker, 0.9), (ModelName.csagnn, 0.6)])
def test_both_models_learn_the_trades_in_both_directions(matcher, side, model, least):
    found = lists(matcher, side, 5, model=model)
    assert len(found) == 5 * matcher.snapshot.count(side)
    assert same_trade(found) > least
    assert not matcher.snapshot.matrix(APPLIED_TO)[
        numbers(found["member_id"]), numbers(found["job_id"])
    ].any()


def test_the_report_gives_held_out_figures(matcher):
    report = matcher.model.card.report
    assert report.link_auc > 0.65
    assert report.candidates.ndcg > 0.08
    assert report.jobs_for_members.ndcg > 0.2


def test_the_same_seed_gives_the_same_result_and_another_seed_does_not(matcher, make_material):
    def trained(seed):
        material = make_material(matcher.snapshot, seed=seed)
        return lists(Matcher(train(material), material))

    assert trained(0).equals(lists(matcher))
    assert not trained(1)["csagnn_score"].equals(lists(matcher)["csagnn_score"])


@pytest.mark.parametrize("dated", [False, True])
def test_random_applications_cannot_be_predicted(make_market, make_material, dated):
    """By chance nDCG@10 is about 0.03 among 240 members and 0.07 among 90 jobs. A leak gives far more."""
    report = train(
        make_material(make_market(applications=2000, dated=dated, random_applications=True))
    ).card.report
    assert report.candidates.ndcg < 0.09
    assert report.jobs_for_members.ndcg < 0.13


def test_with_no_applications_the_network_speaks_for_empty_profiles(make_market, make_material):
    material = make_material(make_market(applications=0))
    matcher = Matcher(train(material), material)
    assert matcher.model.card.report.candidates is None
    empty = np.flatnonzero(matcher.snapshot.nodes[MEMBER]["text"] == "")
    assert same_trade(pd.concat(matcher.ranking(MEMBER).lists(3, empty))) > 0.9
    assert same_trade(pd.concat(matcher.unconnected.ranking(MEMBER).lists(3, empty))) < 0.3


def test_the_paper_form_trains(make_market, make_material):
    material = make_material(make_market(), csagnn={"form": "paper", "neighbours": (5, 5), "skills": 10})
    assert np.isfinite(lists(Matcher(train(material), material), model=ModelName.csagnn)["score"]).all()


@pytest.mark.parametrize(
    ("members", "jobs", "links", "pairs"),
    [
        ([{}], [{}], {}, 1),
        ([{}], [{}], {APPLIED_TO: [(0, 0)]}, 0),
        ([{"titles": ["Chef"]}, {}], [{"listed": False}], {CONNECTED_TO: [(0, 1)]}, 0),
        ([{}] * 250, [{}], {APPLIED_TO: [(member, 0, 5) for member in range(245)]}, 5),
    ],
)
def test_the_barest_graphs_train(make_snapshot, make_material, members, jobs, links, pairs):
    material = make_material(make_snapshot({MEMBER: members, JOB: jobs}, links))
    matcher = Matcher(train(material), material)
    assert all(matcher.scene.embeddings(node).isfinite().all() for node in NODE_TYPES)
    for side in (JOB, MEMBER):
        frames = list(matcher.ranking(side).lists(10))
        assert sum(map(len, frames)) == pairs
        assert all(np.isfinite(frame[["score", "csagnn_score"]].to_numpy(float)).all() for frame in frames)


@pytest.mark.parametrize(("enough", "episodes"), [(60_000, 5), (100, 3)])
def test_an_episodes_evidence_meets_no_other_and_no_scene(
    make_market, make_material, monkeypatch, enough, episodes
):
    """A history with enough applications also takes fewer episodes."""
    alive, others = weakref.WeakSet(), []

    def watched(kind):
        def make(*arguments):
            if kind is Evidence:
                others.append(len(alive))
            alive.add(made := kind(*arguments))
            return made

        return make

    monkeypatch.setattr(training, "_ENOUGH_APPLICATIONS", enough)
    monkeypatch.setattr(training, "Evidence", watched(Evidence))
    monkeypatch.setattr(training, "Scene", watched(Scene))
    brief = {"max_rounds": 1, "round_steps": 1}
    gc.disable()  # so that what only a cycle keeps counts too
    try:
        train(make_material(make_market(), whin=brief, csagnn=brief))
    finally:
        gc.enable()
    assert others == [0] * episodes


def test_training_without_a_member_says_what_is_missing(make_snapshot, make_material):
    with pytest.raises(NearhireError, match="a discoverable member"):
        train(make_material(make_snapshot({JOB: [{}]}, {})))


def test_a_saved_model_ranks_the_same_and_a_newer_or_damaged_one_is_refused(matcher):
    (card, weights), cpu = matcher.model.to_bytes(), torch.device("cpu")
    assert lists(Matcher(Model.from_bytes(card, weights, cpu), matcher.material)).equals(lists(matcher))
    with pytest.raises(NearhireError, match="newer nearhire"):
        Model.from_bytes(json.dumps({"format": 2}).encode(), weights, cpu)
    with pytest.raises(NearhireError, match="damaged"):
        Model.from_bytes(card, weights[:-1], cpu)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda_trains_and_agrees_with_the_cpu(matcher, make_material):
    material = make_material(matcher.snapshot, "cuda")
    assert same_trade(lists(Matcher(train(material), material))) > 0.8
    model = Model.from_bytes(*matcher.model.to_bytes(), material.device)
    on_cuda = lists(Matcher(model, material), model=ModelName.csagnn)
    assert np.allclose(on_cuda["score"], lists(matcher, model=ModelName.csagnn)["score"], atol=0.01)
