"""Updated lists against lists that are ranked afresh, and the choice between two models."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphdb.schema import JOB, MEMBER
from ml.matcher import Matcher
from ml.ranker.ranker import Ranker
from ml.renewal import drift, updating
from ml.renewal.config import RefreshConfig
from ml.renewal.contest import contest
from ml.renewal.ledger import Ledger
from ml.renewal.scoring import score
from ml.snapshot import Snapshot, describe

TRUSTING = RefreshConfig(min_overlap=0)


def edited(snapshot, node, rows, **columns):
    table = snapshot.nodes[node].to_dict("records")
    for row in rows:
        table[row] = describe(table[row]["id"], **columns)
    return replace(snapshot, nodes={**snapshot.nodes, node: pd.DataFrame(table)})


def with_first(snapshot, node, **columns):
    """One more node, whose id comes first, so that every row moves."""
    table = pd.concat([pd.DataFrame([describe("0", **columns)]), snapshot.nodes[node]], ignore_index=True)
    stated = {
        r: links.assign(
            source=links["source"] + (r.source == node), target=links["target"] + (r.target == node)
        )
        for r, links in snapshot.stated.items()
    }
    return Snapshot({**snapshot.nodes, node: table}, stated)


def with_twin(snapshot, ledger, node):
    """A last node with the text and links of the one that is in most lists."""
    star = np.bincount(ledger.finalists[JOB if node == MEMBER else MEMBER].targets[:, :10].ravel()).argmax()
    table, stated = snapshot.nodes[node], dict(snapshot.stated)
    for relation, links in snapshot.stated.items():
        for end in ("source", "target"):
            if getattr(relation, end) == node:
                copies = links[links[end] == star].assign(**{end: len(table)})
                stated[relation] = pd.concat([stated[relation], copies], ignore_index=True)
    table = pd.concat([table, table.iloc[[star]].assign(id="twin")], ignore_index=True)
    return Snapshot({**snapshot.nodes, node: table}, stated)


def overlap(one, other, side):
    first, second = (
        scoring.lists[side].query("rank <= 10")[["job_id", "member_id"]] for scoring in (one, other)
    )
    return len(first.merge(second)) / len(second)


@pytest.fixture(scope="module")
def market(make_market):
    return make_market(members=600, jobs=420, applications=4000)


@pytest.fixture(scope="module")
def scored(matcher, make_material):
    def run(snapshot, old=None, config=TRUSTING):
        with pytest.MonkeyPatch.context() as patch:  # as if the graph were large
            patch.setattr(updating, "BLOCK_CELLS", 0)
            patch.setattr(updating, "_CHECKED", 20)
            return score(Matcher(matcher.model, make_material(snapshot)), old, config)

    return run


@pytest.fixture(scope="module")
def ledger(scored, market, tmp_path_factory):
    file = tmp_path_factory.mktemp("ledger") / "ledger"
    scored(market).ledger.save(file)
    return Ledger.load(file)


@pytest.fixture(scope="module")
def changed(market):
    snapshot = edited(market, MEMBER, [6, 7, 100], titles=["chef"])
    snapshot = edited(edited(snapshot, JOB, [12], titles=["lawyer"]), JOB, [13, 14], listed=False)
    return with_first(with_first(snapshot, MEMBER, titles=["nurse"]), JOB, titles=["nurse grade 1"])


def test_after_a_small_change_few_lists_are_ranked_and_all_are_close(scored, ledger, changed):
    update, fresh = scored(changed, ledger), scored(changed)
    assert update.ranked < fresh.ranked / 4
    for side in JOB, MEMBER:
        assert len(update.lists[side]) == len(fresh.lists[side])
        assert overlap(update, fresh, side) > 0.9
        assert update.lists[side]["csagnn_score"].notna().all()
        assert not update.lists[side].duplicated(["job_id", "member_id"]).any()
        assert not update.lists[side]["job_id"].isin(["Job0013", "Job0014"]).any()


def test_new_nodes_enter_lists_that_are_not_ranked_again(scored, ledger, market):
    twins = with_twin(with_twin(market, ledger, MEMBER), ledger, JOB)
    update, fresh = scored(twins, ledger), scored(twins)
    for side, other in (JOB, "member_id"), (MEMBER, "job_id"):
        places = [(scoring.lists[side][other] == "twin").sum() for scoring in (update, fresh)]
        assert places[1] > 10
        assert places[0] == pytest.approx(places[1], rel=0.25)


def test_a_ledger_that_has_drifted_is_caught_by_the_sample(scored, ledger, changed):
    upside_down = {side: p.adding({"score": -p.values["score"]}) for side, p in ledger.finalists.items()}
    wrong, fresh = replace(ledger, finalists=upside_down), scored(changed)
    assert overlap(scored(changed, wrong), fresh, JOB) < 0.5
    assert overlap(scored(changed, wrong, RefreshConfig()), fresh, JOB) == 1


def test_an_opt_out_makes_everything_exact(scored, ledger, market):
    update = scored(edited(market, MEMBER, [6], listed=False), ledger)
    assert (update.tolerance, update.ranked) == (0, 599 + 420)


def test_a_damaged_ledger_counts_as_none(tmp_path):
    (tmp_path / "ledger").write_bytes(b"half a file")
    assert Ledger.load(tmp_path / "ledger") is None


def test_a_model_that_ranks_worse_loses_and_an_equal_one_does_not(matcher):
    backwards = dict.fromkeys(matcher.model.card.rankers, Ranker(blend={"title.meaning": -1}))
    card = matcher.model.card.model_copy(update={"validated": backwards})
    poor = Matcher(replace(matcher.model, card=card), matcher.material)
    assert contest(poor, matcher).worse
    assert not contest(matcher, poor).worse
    same = contest(matcher, matcher)
    assert (same.worse, same.new_ndcg) == (False, same.current_ndcg)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(100, 50_000), st.floats(0, 1), st.floats(0, 1))
def test_the_sketch_estimates_the_share_that_changed(count, removed, added):
    hashes = np.random.default_rng(count).integers(2**64, size=2 * count, dtype=np.uint64)
    gone, new = int(removed * count), int(added * count)
    then, now = (
        {"links": np.sort(part)[:1024].tolist()} for part in (hashes[:count], hashes[gone : count + new])
    )
    share = max(gone, new) / max(count, count - gone + new)
    assert drift.changed_shares(then, now)["links"] == pytest.approx(share, abs=0.06)
