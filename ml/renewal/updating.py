"""Updating one side's lists without ranking them all again.

The list of a node that changed is ranked afresh. Every other list keeps its unchanged finalists, and the
targets that changed compete with them. That ignores faint effects, so a sample of lists checks the result.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from graphdb.progress import step
from ml.matcher import SPARE_FINALISTS, Ranking
from ml.matrices import BLOCK_CELLS
from ml.ranker.candidates import CANDIDATES
from ml.ranker.pairs import Pairs
from ml.renewal.spreading import spread

_KEPT = ("blend", "score", "csagnn")
_CHECKED, _CHECKED_PLACES = 200, 10
_MOST_CHANGED = 1 / 3
"""Beyond this share of the targets, ranking everything is as quick."""
_FEWEST_CANDIDATES = 16


@dataclass(frozen=True, eq=False)
class Updated:
    finalists: Pairs
    """The best score first. `csagnn` is NaN where it has not been needed."""
    ranked: int
    """How many of the lists were ranked afresh."""
    overlap: float = 1
    """Of the others' top tens with those of a fresh ranking, in the sample."""


def afresh(ranking: Ranking, top: int) -> Updated:
    return Updated(_ranked(ranking, top, ranking.queries), len(ranking.pool.queries))


def updated(
    ranking: Ranking, top: int, old: Pairs, queries: np.ndarray, targets: np.ndarray, min_overlap: float
) -> Updated:
    """`queries` and `targets` take the numbers in `old` to today's, or to -1 for a node that has changed."""
    pool = ranking.pool
    changed = np.setdiff1d(np.arange(pool.width), targets)
    if len(pool.queries) * pool.width <= BLOCK_CELLS or len(changed) > _MOST_CHANGED * pool.width:
        return afresh(ranking, top)
    kept = replace(old, queries=queries[old.queries], targets=targets[old.targets].clip(min=0))
    kept = replace(kept, valid=old.valid & (targets[old.targets] >= 0))
    enough = kept.valid.sum(axis=1) >= top + SPARE_FINALISTS // 2
    kept = kept.rows(np.flatnonzero(enough & (kept.queries >= 0)))
    if len(kept.queries) <= _CHECKED:
        return afresh(ranking, top)
    if len(changed):
        work = partial(_with_newcomers, changed=changed, width=top + SPARE_FINALISTS)
        kept = spread(work, ranking, kept, "Updating the lists")

    # The graph picks the sample, so that a run which is repeated ends the same way.
    rng = np.random.default_rng(int(pool.snapshot.fingerprint, 16))
    checked = np.isin(np.arange(len(kept.queries)), rng.choice(len(kept.queries), _CHECKED, replace=False))
    sample, kept = kept.rows(np.flatnonzero(checked)), kept.rows(np.flatnonzero(~checked))
    fresh = _ranked(ranking, top, ranking.queries[np.isin(ranking.queries, kept.queries, invert=True)])
    overlaps = _overlaps(sample, fresh.rows(np.searchsorted(fresh.queries, sample.queries)), top)
    if overlaps.mean() - overlaps.std() / np.sqrt(len(overlaps)) < min_overlap:
        return afresh(ranking, top)
    kept = replace(kept, too_far=pool.too_far(kept.queries))
    return Updated(_joined([fresh, kept]), len(fresh.queries), float(overlaps.mean()))


def _ranked(ranking: Ranking, top: int, queries: np.ndarray) -> Pairs:
    return _joined([spread(partial(_finalists, top=top), ranking, queries, "Ranking")])


def _finalists(ranking: Ranking, queries: np.ndarray, top: int) -> Pairs:
    return Pairs.join([_slim(part) for part in ranking.finalists(top, queries)])


def _with_newcomers(ranking: Ranking, kept: Pairs, changed: np.ndarray, width: int) -> Pairs:
    """A changed target gets in if the blend puts it above a list's weakest finalist."""
    count = _FEWEST_CANDIDATES + 2 * CANDIDATES * len(changed) // ranking.pool.width
    bar = kept.values["blend"].min(axis=1, keepdims=True, where=kept.valid, initial=np.inf)
    parts, done = [], 0
    with step(f"Updating the lists for {ranking.pool.side.label.lower()}s", len(kept.queries)) as advance:
        for found in replace(ranking.finder, targets=changed).candidates(kept.queries, count):
            rows = slice(done, done := done + len(found.queries))
            earlier = {name: best[rows] for name, best in kept.best.items()}
            found = replace(found, best={n: np.maximum(b, earlier.get(n, b)) for n, b in found.best.items()})
            blend = ranking.ranker.blended(found)
            found = replace(found.adding({"blend": blend}), valid=found.valid & (blend >= bar[rows]))
            parts.append(found.top(blend, min(width, found.valid.sum(axis=1).max(initial=1))))
            advance(len(found.queries))
        new = _slim(ranking.scored(Pairs.join(parts)))
    values = {name: np.hstack([kept.values[name], new.values[name]]) for name in _KEPT}
    targets, valid = np.hstack([kept.targets, new.targets]), np.hstack([kept.valid, new.valid])
    return replace(new, targets=targets, valid=valid, values=values).top(values["blend"], width)


def _overlaps(one: Pairs, other: Pairs, top: int) -> np.ndarray:
    """[lists]: the share of the first places that the two have in common."""
    first, second = (pairs.top(pairs.values["score"], min(top, _CHECKED_PLACES)) for pairs in (one, other))
    shared = (first.targets[:, :, None] == second.targets[:, None]).any(axis=2) & first.valid
    return shared.mean(axis=1)


def _slim(pairs: Pairs) -> Pairs:
    unknown = np.full(pairs.valid.shape, np.nan, np.float32)
    return replace(pairs, values={name: pairs.values.get(name, unknown) for name in _KEPT})


def _joined(parts: Iterable[Pairs]) -> Pairs:
    """In order of query, and each list in order of score."""
    pairs = Pairs.join([_slim(part) for part in parts])
    return pairs.rows(pairs.queries.argsort()).sorted_by("score")
