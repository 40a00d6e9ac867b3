"""Fitting a ranker. Each part is kept only where it helps on the validation episode."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import lightgbm
import numpy as np
import torch

from ml.ranker.examples import Examples
from ml.ranker.pairs import Pairs
from ml.ranker.ranker import FIXED_BLEND, Ranker
from ml.report import Validation

_MIN_QUERIES = 20
_FINALISTS = 50
_SAMPLE = 1000
_CONTRASTED = 100
"""The blend is fitted on each list's hits and a random part of the rest, this many in all."""
_PENALTY = 3.0
_TREES = 100
_TREE_SETTINGS = {
    "objective": "lambdarank",
    "learning_rate": 0.07,
    "num_leaves": 15,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.3,
    "lambda_l2": 50,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class Fitted(NamedTuple):
    final: Ranker = Ranker()
    validated: Ranker = Ranker()
    """As it was before it learned from the validation episode too."""
    report: Validation | None = None


def fit_ranker(
    training: Examples, validation: Examples, with_networks: Callable[[Pairs], Pairs], seed: int
) -> Fitted:
    """The networks have seen the training episodes' answers, so their weights come from validation alone.

    Every training query has a hit.
    """
    if len(training) < _MIN_QUERIES or not training.pairs.values:
        return Fitted()
    blend = Ranker(blend=_fit_blend(training, seed))
    finalists = validation.top(blend.blended(validation.pairs), _FINALISTS)
    finalists = Examples(with_networks(finalists.pairs), finalists.relevant)

    def quality(ranker: Ranker) -> np.ndarray:
        return finalists.ndcg(ranker.score(finalists.pairs))

    boosted = _with_trees(blend, training, seed)
    chosen = boosted if beats(quality(boosted), quality(blend), errors=0) else blend
    joined = chosen.model_copy(update={"neural": _fit_networks(chosen, finalists)})
    chosen = joined if beats(quality(joined), quality(chosen), errors=1) else chosen

    sample = training.rows(np.arange(len(training))[:: 1 + len(training) // _SAMPLE])
    single = max(sample.pairs.values, key=lambda name: sample.ndcg(sample.pairs.values[name]).mean())
    alone = validation.ndcg(validation.pairs.feature(single))
    fused = not beats(alone, quality(chosen), errors=1)
    report = Validation(
        queries=len(validation),
        ndcg=float((quality(chosen) if fused else alone).mean()),
        best_signal=single,
        best_signal_ndcg=float(alone.mean()),
        parts=["blend", *["trees"] * bool(chosen.trees), *chosen.neural] if fused else [single],
    )
    if not fused:
        chosen = Ranker(blend={f"{single}/best": 1})
        return Fitted(chosen, chosen, report)

    everything = Examples.join([training, validation.answerable()])
    final = Ranker(blend=_fit_blend(everything, seed), neural=chosen.neural)
    return Fitted(_with_trees(final, everything, seed) if chosen.trees else final, chosen, report)


def beats(challenger: np.ndarray, holder: np.ndarray, errors: float) -> bool:
    """Whether the mean gain over the queries is more than this many standard errors."""
    gains = challenger - holder
    return bool(gains.mean() > errors * gains.std() / np.sqrt(len(gains)))


def _fit_blend(examples: Examples, seed: int) -> dict[str, float]:
    examples = examples.top(
        examples.hits + np.random.default_rng(seed).random(examples.hits.shape), _CONTRASTED
    )
    forms = [f"{signal}/{form}" for signal in examples.pairs.values for form in ("best", "root")]
    names = list(dict.fromkeys([*FIXED_BLEND, *forms]))
    weights = _fit_softmax(examples, examples.pairs.features(names), [FIXED_BLEND.get(n, 0) for n in names])
    return {name: weight for name, weight in zip(names, weights, strict=True) if weight}


def _fit_networks(ranker: Ranker, finalists: Examples) -> dict[str, float]:
    names, finalists = ["csagnn", "whin"], finalists.answerable()
    if len(finalists) < _MIN_QUERIES:
        return {}
    features = np.c_[ranker.score(finalists.pairs)[finalists.pairs.valid], finalists.pairs.features(names)]
    own, *weights = _fit_softmax(finalists, features, [1, 0, 0])
    return {name: w / max(own, 0.1) for name, w in zip(names, weights, strict=True) if w > 0}


def _fit_softmax(examples: Examples, features: np.ndarray, prior: Sequence[float]) -> list[float]:
    """Weights for [valid pairs, features] that make each list's hits likely, drawn towards `prior`."""
    inputs, valid = torch.from_numpy(features).float(), torch.from_numpy(examples.pairs.valid)
    hits = torch.nn.functional.normalize(torch.from_numpy(examples.hits), p=1)
    start = torch.tensor(prior, dtype=torch.float32)
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def objective() -> torch.Tensor:
        optimizer.zero_grad()
        logits = torch.full(valid.shape, -1e4).masked_scatter(valid, inputs @ weights)
        loss = (_PENALTY * (weights - start).square().sum() - (hits * logits.log_softmax(1)).sum()) / len(
            hits
        )
        loss.backward()
        return loss

    optimizer.step(objective)
    return weights.tolist()


def _with_trees(ranker: Ranker, examples: Examples, seed: int) -> Ranker:
    """LambdaRank, boosting from the blend's scores on the finalists that it would be shown."""
    finalists = examples.top(ranker.blended(examples.pairs), _FINALISTS).answerable()
    if len(finalists) < _MIN_QUERIES:
        return ranker
    pairs = finalists.pairs
    names = [f"{signal}{form}" for signal in pairs.values for form in ("", "/best")]
    data = lightgbm.Dataset(
        pairs.features(names),
        finalists.hits[pairs.valid],
        group=pairs.valid.sum(axis=1),
        init_score=ranker.blended(pairs)[pairs.valid],
    )
    booster = lightgbm.train(_TREE_SETTINGS | {"seed": seed}, data, _TREES)
    return ranker.model_copy(update={"trees": booster.model_to_string(), "tree_features": names})
