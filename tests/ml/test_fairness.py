import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.fairness.findings import ALARMS, OFF, ON, Finding, findings
from ml.fairness.groups import Grouping, groupings
from ml.fairness.leakage import PREDICTABLE, leakage
from ml.fairness.rates import Tally, rates
from ml.fairness.reranking import order

seeded = settings(max_examples=60, derandomize=True, deadline=None)
CANDIDATES = st.lists(st.integers(0, 4), max_size=40).map(lambda groups: np.array(groups, int))
SIZES = st.lists(st.integers(0, 30), min_size=5, max_size=5).map(np.array)


@seeded
@given(CANDIDATES, SIZES, st.integers(1, 45))
def test_every_start_of_a_reranked_list_gives_each_group_its_share(groups, others, top):
    available = np.bincount(groups, minlength=5)
    sizes = available + others
    chosen = order(groups, sizes, top)
    assert len(set(chosen)) == len(chosen) == min(top, len(groups))
    for k in range(1, len(chosen) + 1):
        held = np.bincount(groups[chosen[:k]], minlength=5)
        assert (held >= np.minimum(k * sizes // sizes.sum(), available)).all()
    for group in range(5):  # the model's order stands within a group
        own = chosen[groups[chosen] == group]
        assert own.tolist() == np.flatnonzero(groups == group)[: len(own)].tolist()
    assert chosen.tolist() == order(groups, sizes, 45)[:top].tolist()


@seeded
@given(CANDIDATES, SIZES)
def test_a_list_that_is_balanced_already_stays_as_it_is(groups, others):
    sizes = np.bincount(groups, minlength=5) + others
    balanced = groups[order(groups, sizes, 40)]
    assert order(balanced, sizes, 40).tolist() == list(range(len(groups)))


def test_reranking_moves_people_as_late_as_it_can():
    assert order(np.array([0] * 6 + [1] * 2), np.array([75, 25]), 8).tolist() == [0, 1, 2, 6, 3, 4, 5, 7]


def market(rng, people=600, odds=1.0):
    """A few stars take most places, as in real lists."""
    trials = rng.integers(10, 60, people).astype(float)
    hits = rng.binomial(trials.astype(int), (rng.beta(0.3, 6, people) * odds).clip(max=1))
    return Tally(hits.astype(float), trials, trials)


def drawn(rng, people=600):
    return pd.DataFrame(
        {name: rng.choice(list(values), people) for name, values in {"a": "xy", "b": "pqr"}.items()}
    )


@seeded
@given(st.integers(0, 10**6), st.integers(1, 200), st.sampled_from([0, 0.05, 1, 1000]))
def test_intervals_hold_their_estimates_and_the_best_ratio_is_one(seed, people, odds):
    rng = np.random.default_rng(seed)
    grouping = groupings(drawn(rng, people))[0]
    found = rates(market(rng, people, odds), grouping, rng)
    for name in ("rate", "ratio"):
        rows = found.dropna(subset=name)
        assert rows[name].between(rows[f"{name}_low"], rows[f"{name}_high"]).all()
    assert found["rate_high"].max() <= 1
    if found["reference"][0] >= 0:
        assert found["ratio"][grouping.tested].max() == pytest.approx(1)


def test_intervals_cover_the_truth_although_one_person_is_in_many_lists():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        found = rates(market(rng), groupings(drawn(rng))[0], rng)
        behind = found.iloc[1 - found["reference"][0]]
        covered.append((found["rate_low"][0] < 0.3 / 6.3 < found["rate_high"][0], behind["ratio_high"] > 1))
    assert (np.mean(covered, axis=0) > 0.92).all() and (np.mean(covered, axis=0) < 0.99).all()


def test_living_where_pools_are_small_is_no_advantage():
    trials, village = np.full(200, 10.0), np.arange(200) < 100
    expected = np.where(village, 5.0, 1.0)
    grouping = Grouping.of("place", pd.Series(village))
    found = rates(Tally(expected, trials, expected), grouping, np.random.default_rng(0))
    assert (found["rate"][:2].tolist(), found["ratio"][:2].tolist()) == ([0.1, 0.5], pytest.approx([1, 1]))


def test_many_comparisons_seldom_raise_a_false_alarm():
    rng, alarms, low = np.random.default_rng(0), 0, 0
    for seed in range(60):
        tallies = {("selected", network): market(rng) for network in (ON, OFF)}
        found = findings(tallies, groupings(drawn(rng)), seed, deals=59)
        alarms += found["finding"].isin(ALARMS).any()
        low += (found["ratio"] < 0.8).any()
    assert alarms <= 6 and low >= 55


@pytest.mark.parametrize(("also_without", "expected"), [(False, Finding.network), (True, Finding.gap)])
def test_a_gap_is_put_down_to_the_network_only_if_it_goes_with_it(also_without, expected):
    rng = np.random.default_rng(0)
    people = drawn(rng, 2000)[["a"]]
    people.loc[:20, "a"], people.loc[21:120, "a"] = "few", None
    odds = np.where(people["a"] == "x", 1, 0.4)
    on, off = market(rng, 2000, odds), market(rng, 2000, odds if also_without else 0.7)
    found = findings({("m", ON): on, ("m", OFF): off}, groupings(people), 0, deals=199).query(
        "network == 'on'"
    )
    verdicts = dict(zip(found["group"], found["finding"], strict=True))
    assert verdicts == {"few": Finding.small, "x": Finding.none, "y": expected, "unknown": Finding.unknown}


def test_a_group_is_predictable_only_from_embeddings_that_carry_it():
    rng = np.random.default_rng(0)
    people, noise = drawn(rng), rng.normal(size=(600, 8))
    telling = noise + np.outer(people["a"] == "x", np.eye(8)[0])
    found = leakage({ON: telling, OFF: noise}, groupings(people), 0)
    flagged = found[found["finding"] == PREDICTABLE]
    assert set(zip(flagged["attribute"], flagged["network"], strict=True)) == {("a", ON)}
    assert flagged["auc"].to_numpy() == pytest.approx(0.76, abs=0.05)  # two unit normals, one apart
