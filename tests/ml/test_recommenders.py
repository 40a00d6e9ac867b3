"""The contract that every model in the registry keeps."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from graphdb.schema import APPLIED_TO, DECLINED, JOB, MEMBER, SKILL
from ml.pool import Pool
from ml.recommenders.registry import MODELS
from ml.recommenders.study import CannotRun, Study
from ml.snapshot import STATED, describe

pytestmark = pytest.mark.parametrize(
    "name", [*MODELS, "emb:encoder=word2vec,size=16", "emb-ih:encoder=doc2vec,text=full"]
)
HIDDEN, FAR, NEW_JOB = 7, 13, 29
BRIEF = {"whin": {"max_rounds": 1, "round_steps": 10}, "csagnn": {"max_rounds": 1, "round_steps": 10}}


@pytest.fixture(scope="module")
def market(make_market):
    """Half the profiles are empty. One member is hidden, one lives far off, and one job has no applicant."""
    market = make_market(96, 30, 190, dated=True)
    members, jobs = market.nodes[MEMBER], market.nodes[JOB]
    members.loc[HIDDEN, "listed"] = False
    members.at[FAR, "locations"] = ["Lisbon"]
    jobs["locations"] = [["Berlin"]] * len(jobs)
    links = market.links(APPLIED_TO).query("target != @NEW_JOB and source != @HIDDEN")
    return replace(market, stated={**market.stated, APPLIED_TO: links[8:], DECLINED: links[:8]})


@pytest.fixture(scope="module")
def study(market, make_material):
    return Study(make_material(market, **BRIEF))


@pytest.fixture(scope="module")
def twin(market, make_material):
    return Study(make_material(market, **BRIEF))


@pytest.fixture
def scores(name, study, brief):
    def of(side=JOB, jobs=None, among=None, study=study):
        snapshot = study.snapshot
        jobs = snapshot.jobs(snapshot.listed(JOB)) if jobs is None else jobs
        return brief(name).fit(study)(Pool(snapshot, jobs, side, study.material.config, among))

    return of


def listed(scores, top=500):
    found = pd.concat(scores.lists(top), ignore_index=True)
    return found.assign(member=found["member_id"].str[-4:].astype(int), job=found["job_id"].str[-4:])


@pytest.mark.parametrize("side", [JOB, MEMBER], ids=["jobs", "members"])
def test_lists_hold_exactly_the_pool_in_order_of_finite_scores(scores, market, side):
    found = listed(scores(side))
    held = np.zeros((96, 30), bool)
    held[found["member"], found["job"].astype(int)] = True
    allowed = (market.matrix(APPLIED_TO) + market.matrix(DECLINED)).toarray() == 0
    allowed[[HIDDEN, FAR]] = False
    assert (held == allowed).all() and len(found) == allowed.sum()
    assert np.isfinite(found["score"]).all() and found["score"].nunique() > 1
    for _, own in found.groupby("job" if side == JOB else "member"):
        assert own["rank"].tolist() == list(range(1, len(own) + 1))
        assert own["score"].is_monotonic_decreasing


def test_a_pair_scores_the_same_in_a_list_alone_and_in_a_narrower_pool(scores, market):
    some = listed(scores()).iloc[::37]
    alone = scores().pairs(some["job"].to_numpy(int), some["member"].to_numpy())
    assert alone == pytest.approx(some["score"].to_numpy(), abs=1e-4)

    narrow = listed(scores(jobs=market.jobs(np.array([4, NEW_JOB])), among=np.arange(96) % 2 == 0), top=5)
    assert len(narrow) == 10 and (narrow["member"] % 2 == 0).all()
    same = scores().pairs(narrow["job"].to_numpy(int), narrow["member"].to_numpy())
    assert same == pytest.approx(narrow["score"].to_numpy(), abs=1e-4)


def test_the_same_seed_gives_the_same_lists(scores, twin):
    assert listed(scores(study=twin), 5).equals(listed(scores(), 5))


def test_without_an_open_job_the_lists_are_empty(scores, market):
    for side in (JOB, MEMBER):
        assert sum(map(len, scores(side, market.jobs(np.array([], int))).lists(5))) == 0


def test_a_job_from_outside_is_ranked_unless_the_registry_says_not(name, scores, market):
    job = market.new_job(describe("", ["nurse"]), [market.nodes[SKILL]["id"][0], "unknown"], [])
    if not MODELS[name.partition(":")[0]].outsiders:
        pytest.skip("`match --text` refuses it")
    found = listed(scores(jobs=job), 95)
    assert len(found) == 95 and np.isfinite(found["score"]).all() and found["score"].nunique() > 1


@pytest.fixture(scope="module")
def lacking(market, make_material):
    silent = {
        node: table.assign(text="", titles=[[]] * len(table)) if node in (MEMBER, JOB) else table
        for node, table in market.nodes.items()
    }
    bare = replace(market, nodes=silent).keeping(
        {r: np.zeros(len(market.links(r)), bool) for r in STATED if r != APPLIED_TO}
    )
    bare.stated[APPLIED_TO] = bare.stated[APPLIED_TO].assign(start=np.nan)
    return {
        "history": Study(make_material(market.without(APPLIED_TO), **BRIEF)),
        "all but undated applications": Study(make_material(bare, **BRIEF)),
    }


@pytest.mark.parametrize("what", ["history", "all but undated applications"])
def test_it_runs_on_poor_data_or_says_what_is_missing(name, scores, lacking, what):
    model = name.partition(":")[0]
    if what == "history":
        reason = None if model in ("ranker", "csagnn", "emb") else "applications"
    elif model in ("emb-uhl", "emb-ihl"):
        reason = "no date"
    else:
        reason = "none has any" if model.startswith(("emb", "mv")) or model.endswith("pjfnn") else None
    if reason:
        with pytest.raises(CannotRun, match=reason):
            scores(study=lacking[what])
    else:
        found = listed(scores(study=lacking[what]), 5)
        assert len(found) == 150 and np.isfinite(found["score"]).all()
