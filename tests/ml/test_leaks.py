"""With applications made random there is nothing to learn, so an AUC far from a half is a leak."""

from dataclasses import replace

import numpy as np
import pytest

from graphdb.schema import APPLIED_TO, CO_APPLIED, CO_APPLY
from ml.evaluation import comparison
from ml.evaluation.plan import Plan, Protocol
from ml.evaluation.splits import split
from ml.recommenders.registry import MODELS

MARGIN = 0.1
"""Some 250 applications are held out, so chance alone has a standard deviation of 0.026."""


@pytest.fixture(scope="module")
def material(make_market, make_material):
    market = make_market(300, 120, 2700, dated=True, random_applications=True)
    short = {"max_rounds": 1, "round_steps": 8}
    return make_material(market, whin=short, csagnn=short)


def aucs(material, specs, protocol):
    (found,) = comparison.compare(material, Plan(specs, protocol, seeds=1, queries=0))
    assert found.reasons == {}
    return {model: outcome.marks["all", "auc"].value for model, outcome in found.outcomes.items()}


@pytest.mark.parametrize("protocol", Protocol)
def test_no_model_predicts_random_applications(material, brief, protocol):
    found = aucs(material, list(map(brief, MODELS)), protocol)
    assert len(found) == len(MODELS)
    assert {model: auc for model, auc in found.items() if abs(auc - 0.5) > MARGIN} == {}


@pytest.mark.parametrize("protocol", Protocol)
def test_a_leak_would_be_caught(material, brief, protocol, monkeypatch):
    def leaky(snapshot, protocol, rng):
        honest = split(snapshot, protocol, rng)
        return replace(honest, test=replace(honest.test, context=snapshot), validation=None)

    monkeypatch.setattr(comparison, "split", leaky)
    assert min(aucs(material, [brief("itemknn"), brief("lightgcn")], protocol).values()) > 0.5 + 2 * MARGIN


@pytest.mark.parametrize("protocol", Protocol)
def test_what_is_held_out_is_in_no_link_and_no_metapath(material, protocol):
    material.snapshot.matrix(CO_APPLY)  # a cached matrix must not carry over
    parts = split(material.snapshot, protocol, np.random.default_rng(0))
    known = parts.test.context
    applied = known.matrix(APPLIED_TO)
    held_out = [episode.targets for episode in (parts.test, parts.validation) if episode]
    assert not ((applied + sum(held_out)) != material.snapshot.matrix(APPLIED_TO)).nnz
    assert not (known.matrix(CO_APPLY) > applied @ applied.T).nnz
    assert not (known.matrix(CO_APPLIED) > applied.T @ applied).nnz
