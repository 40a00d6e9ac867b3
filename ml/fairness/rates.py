"""Each group's rate and impact ratio, with intervals whose unit is the person and not the list entry."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ml.fairness.groups import Grouping

_DRAWS = 4_000
_TAILS = (0.025, 0.975)


class Tally(NamedTuple):
    """[people] each."""

    hits: np.ndarray
    trials: np.ndarray
    expected: np.ndarray
    """In proportion to the hits that a lottery would give."""

    def of(self, people: np.ndarray) -> "Tally":
        return Tally(*(counts[people] for counts in self))


def rates(tally: Tally, grouping: Grouping, rng: np.random.Generator) -> pd.DataFrame:
    """By group: `rate` and `ratio`, each with `_low` and `_high`, and the `reference` group, or -1.

    The ratio compares hits per expected hit with those of the tested group that has most. The intervals are
    Jeffreys', on the number of trials that would be as informative if they were independent.
    """
    hits, trials, expected = (np.bincount(grouping.codes, counts, len(grouping.names)) for counts in tally)
    everyone = _design_effect(tally)
    effect = [_design_effect(tally.of(grouping.codes == group), everyone) for group in range(len(hits))]
    draws = rng.beta(hits / effect + 0.5, (trials - hits) / effect + 0.5, (_DRAWS, len(hits)))
    with np.errstate(invalid="ignore", divide="ignore"):
        rate, odds = hits / trials, trials / expected
        scoring = [group for group in grouping.tested if hits[group]]
        reference = max(scoring, key=lambda group: rate[group] * odds[group], default=-1)
        odds = odds / odds[reference] if scoring else odds * np.nan
        ratio, ratio_draws = rate * odds / rate[reference], draws * odds / draws[:, [reference]]
        columns = _with_interval("rate", rate, draws) | _with_interval("ratio", ratio, ratio_draws)
    return pd.DataFrame(columns).assign(reference=reference)


def _design_effect(tally: Tally, at_least: float = 1) -> float:
    """How many times greater the rate's variance is because one person's trials tend to end alike."""
    hits, trials, _ = tally.of(tally.trials > 0)
    if not 0 < hits.sum() < trials.sum() or len(hits) < 2:  # no spread to go by, so each person counts once
        return max(at_least, trials.sum() / max(1, len(trials)))
    rate = hits.sum() / trials.sum()
    spread = np.square(hits - rate * trials).sum() * len(hits) / (len(hits) - 1)
    return max(at_least, spread / (trials.sum() * rate * (1 - rate)))


def _with_interval(name: str, estimate: np.ndarray, draws: np.ndarray) -> dict[str, np.ndarray]:
    low, high = np.quantile(draws, _TAILS, axis=0)
    return {
        name: estimate,
        f"{name}_low": np.minimum(low, estimate),
        f"{name}_high": np.maximum(high, estimate),
    }
