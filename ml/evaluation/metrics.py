"""The metrics. Those of pairs take many weighings at once, which is what makes a bootstrap cheap."""

import numpy as np

DEPTH = 100
_DISCOUNTS = 1 / np.log2(np.arange(DEPTH) + 2)


def ndcg(hits: np.ndarray, relevant: np.ndarray, depth: int) -> np.ndarray:
    """[lists], from which places hold a relevant target, [lists, places], and how many there are."""
    gains = hits[:, :depth]
    return gains @ _DISCOUNTS[: gains.shape[1]] / _DISCOUNTS.cumsum()[relevant.clip(max=depth) - 1]


def of_lists(hits: np.ndarray, relevant: np.ndarray) -> dict[str, np.ndarray]:
    """[lists] each, from what `ndcg` takes, with `DEPTH` places."""
    found = {}
    for depth in (10, DEPTH):
        found[f"ndcg@{depth}"] = ndcg(hits, relevant, depth)
        found[f"recall@{depth}"] = hits[:, :depth].sum(axis=1) / relevant
    return found | {f"mrr@{DEPTH}": hits.any(axis=1) / (hits.argmax(axis=1) + 1)}


def of_pairs(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray, threshold: float | None = None
) -> dict[str, np.ndarray]:
    """[weighings] each, from [pairs] of both classes and [weighings, pairs].

    Accuracy and F1 need a threshold, at or above which a pair is called a match.
    """
    _, true, false = _curve(scores, labels, weights)
    positives, negatives = true[:, -1], false[:, -1]
    found = {
        "auc": np.trapezoid(true, false) / (positives * negatives),
        "ap": (np.diff(true) * true[:, 1:] / (true + false)[:, 1:]).sum(axis=1) / positives,
    }
    if threshold is not None:
        called = scores >= threshold
        found["accuracy"] = weights @ (called == labels) / (positives + negatives)
        found["f1"] = 2 * (weights @ (called & labels)) / (weights @ called + positives)
    return found


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    """The score that gives these pairs the highest accuracy."""
    levels, true, false = _curve(scores, labels, np.ones((1, len(scores))))
    return float(levels[(true - false)[0, 1:].argmax()])


def _curve(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct scores from the highest, and the weight of each class down to each, after a 0."""
    order = np.argsort(-scores, kind="stable")
    last = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    true, false = (
        np.pad((weights * held)[:, order].cumsum(axis=1)[:, last], ((0, 0), (1, 0)))
        for held in (labels, ~labels)
    )
    return scores[order][last], true, false
