from dataclasses import replace

import numpy as np
import pytest

from graphdb.errors import NearhireError
from graphdb.schema import APPLIED_TO, DECLINED, JOB, MEMBER
from ml.config import MatchingConfig
from ml.evaluation.comparison import compare
from ml.evaluation.exam import Exam
from ml.evaluation.plan import CUSTOMS, Negatives, Plan, Protocol, Task, chosen
from ml.evaluation.splits import split
from ml.recommenders import counting
from ml.recommenders.protocol import Products
from ml.recommenders.registry import Spec
from ml.recommenders.study import CannotRun


@pytest.fixture(scope="module")
def market(make_market):
    market = make_market(dated=True)
    for node in (MEMBER, JOB):
        market.nodes[node]["industry"] = np.where(np.arange(market.count(node)) % 6 < 2, "care", "trade")
    return market


@pytest.fixture(scope="module")
def material(market, make_material):
    return make_material(market)


def split_of(snapshot, protocol):
    return split(snapshot, protocol, np.random.default_rng(0))


def marks_of(snapshot, parts, scores, side=JOB, **options):
    """For a model whose scores are this [members, jobs] matrix."""

    def model(pool):
        return Products(pool, scores.toarray(), np.eye(scores.shape[1], dtype="f")[pool.jobs.rows])

    exam = Exam(snapshot, parts, side, np.random.default_rng(0), **options)
    return {key: estimate.value for key, estimate in exam.marks(model, MatchingConfig(), 999).items()}


def test_the_default_split_is_by_date_and_says_when_it_cannot_be(market, make_market):
    parts = split_of(market, Protocol.date)
    links = market.links(APPLIED_TO)
    assert parts.test.targets.nnz == (links["start"] >= parts.test.start).sum()
    assert parts.test.context.links(APPLIED_TO)["start"].max() < parts.test.start
    assert "before 1972-" in parts.method
    assert "too few dates" in split_of(make_market(), Protocol.date).method
    with pytest.raises(CannotRun, match="at least 20 applications"):
        split_of(make_market(applications=10), Protocol.date)


def test_the_random_split_is_eight_to_one_to_one(market):
    parts, tenth = split_of(market, Protocol.random), len(market.links(APPLIED_TO)) // 10
    assert parts.test.targets.nnz == parts.validation.targets.nnz == tenth


def test_each_job_is_split_by_time_and_a_small_one_is_only_history(make_snapshot):
    applications = [(m, job, 20 - m) for job, count in enumerate([10, 7, 4]) for m in range(count)]
    links = {APPLIED_TO: applications, DECLINED: [(10, 0, 19), (11, 0, 2)]}
    parts = split_of(make_snapshot({MEMBER: [{}] * 12, JOB: [{}] * 3}, links), Protocol.per_job)
    assert np.transpose(parts.test.targets.nonzero()).tolist() == [[0, 0], [0, 1], [1, 0]]
    assert np.transpose(parts.validation.targets.nonzero()).tolist() == [[1, 1], [2, 0], [3, 0]]
    assert parts.test.context.links(DECLINED)["source"].tolist() == [11]


@pytest.mark.parametrize("side", [JOB, MEMBER], ids=["jobs", "members"])
def test_an_oracle_gets_full_marks_although_it_ranks_validation_pairs_first(market, side):
    parts = split_of(market, Protocol.random)
    marks = marks_of(market, parts, parts.test.targets + parts.validation.targets * 2, side)
    for metric in ("ndcg@10", "recall@100", "mrr@100", "auc", "ap"):
        assert marks["all", metric] == pytest.approx(1)
    assert marks["all", "f1"] == 0  # the threshold comes from validation, where matches score 2


def test_new_jobs_and_thin_profiles_are_marked_apart(market):
    links = market.links(APPLIED_TO)
    late = links.assign(start=links["start"].mask(links["target"] < 4, 1000))
    market = replace(market, stated={**market.stated, APPLIED_TO: late})
    parts = split_of(market, Protocol.date)
    for group, known in (
        ("new jobs", np.arange(90) < 4),
        ("thin profiles", np.arange(240)[:, None] % 12 < 6),
    ):
        marks = marks_of(market, parts, parts.test.targets * np.where(known, 1, -1).astype("f"))
        assert marks[group, "ndcg@100"] > marks["all", "ndcg@100"] + 0.1
        assert marks[group, "auc"] > marks["all", "auc"] + 0.1


def test_declines_can_be_the_negatives(market):
    links = market.links(APPLIED_TO)
    with pytest.raises(CannotRun, match="too few declines"):
        marks_of(market, split_of(market, Protocol.random), None, negatives=Negatives.declined)
    market = replace(market, stated={**market.stated, APPLIED_TO: links[::2], DECLINED: links[1::2]})
    parts, scores = split_of(market, Protocol.random), -market.matrix(DECLINED)
    assert marks_of(market, parts, scores, negatives=Negatives.declined)["all", "auc"] == 1
    assert marks_of(market, parts, scores)["all", "auc"] == 0.5


def test_the_networks_learn_the_trades(material, brief):
    schedules = dict.fromkeys(CUSTOMS[Protocol.random].models, "round_steps=40,learning_rate=0.01")
    schedules["pjfnn"] = "round_steps=80,learning_rate=0.003"  # at the others' rate it depends on the seed
    specs = [brief(f"{name}:{schedule}") for name, schedule in schedules.items()]
    (found,) = compare(material, Plan(specs, Protocol.random, seeds=1))
    aucs = {model: outcome.marks["all", "auc"].value for model, outcome in found.outcomes.items()}
    assert {model: auc for model, auc in aucs.items() if auc < 0.6} == {}


def test_a_failing_model_loses_no_other_and_each_seed_splits_anew(material, monkeypatch):
    monkeypatch.setattr(counting, "pop", lambda *_: 1 / 0)
    (found,) = compare(material, Plan([Spec("pop"), Spec("itemknn")], Protocol.random))
    assert found.reasons == {"pop": "It failed with ZeroDivisionError: division by zero"}
    assert len(set(found.outcomes["itemknn"].marks["all", "auc"].draws[:, 0])) == 3


def test_an_industry_is_a_graph_of_its_own(material):
    found = {
        c.industry: c for c in compare(material, Plan([Spec("emb")], Protocol.per_job, by_industry=True))
    }
    queries = {name: c.outcomes["emb"].marks["all", "ndcg@100"].queries for name, c in found.items()}
    assert queries[None] == queries["care"] + queries["trade"] and 0 < queries["care"] <= 30
    with pytest.raises(NearhireError, match="the industry 'mining'"):
        list(compare(material, Plan([Spec("pop")], industries=["Mining"])))


def test_the_location_filter_helps_where_people_apply_near_home(make_market, make_material):
    market = make_market()
    for node in (MEMBER, JOB):
        market.nodes[node]["locations"] = [[("Berlin", "Lisbon")[n % 2]] for n in range(market.count(node))]
    (found,) = compare(make_material(market), Plan(chosen(["pop"], Protocol.date, "filter")[0]))
    on, off = (found.outcomes[f"pop:filter={state}"].marks["all", "recall@100"] for state in ("on", "off"))
    assert (on - off).interval[0] > 0


def test_whin_and_the_baselines_find_held_out_skills_and_connections(material):
    for found in compare(material, Plan([], tasks=[Task.skills, Task.connections])):
        whin, baseline, pop = (outcome.marks["all", "ndcg@100"].value for outcome in found.outcomes.values())
        assert 1 > whin > pop and 1 > baseline > pop > 0


def test_a_sweep_varies_the_models_that_have_the_option():
    specs, option = chosen(["hgt:size=8", "pop"], Protocol.date, "layers=1,3")
    assert (list(map(str, specs)), option) == (
        ["hgt:size=8,layers=1", "hgt:size=8,layers=3", "pop"],
        "layers",
    )
    assert [spec.options.skills for spec in chosen([], Protocol.random, "skills")[0]] == [1, 2, 5, 10, 20]
    assert {spec.options.size for spec in chosen([], Protocol.per_job, "size")[0]} == {
        50,
        100,
        200,
        300,
        400,
        500,
    }
    assert list(map(str, chosen(["emb", "han"], Protocol.date, "size=8")[0])) == ["emb", "han:size=8"]
    with pytest.raises(NearhireError, match="None of these models has the option 'skills'"):
        chosen(["pop"], Protocol.date, "skills")
