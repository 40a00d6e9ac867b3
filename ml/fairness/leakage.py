"""How well the embeddings give away a person's group, although no model was told it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ml.fairness.chance import ALPHA
from ml.fairness.groups import Grouping

PREDICTABLE = "predictable"
TELLING = 0.6
"""The AUC below which a group does not count as predictable."""
_MOST_PEOPLE, _FOLDS = 10_000, 5
_COLUMNS = ["attribute", "group", "measure", "network", "people", "auc", "auc_low", "auc_high", "finding"]


def leakage(embeddings: Mapping[str, np.ndarray], groupings: Sequence[Grouping], seed: int) -> pd.DataFrame:
    """The AUC of each tested group against the others that are known, from each [people, size] array.

    The intervals hold together, by Bonferroni's rule.
    """
    rng, folds = np.random.default_rng(seed), StratifiedKFold(_FOLDS, shuffle=True, random_state=seed)
    probe = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1_000))
    asked = [(g, group) for g in groupings if not g.crossed and len(g.tested) > 1 for group in g.tested]
    rows = []
    for grouping, group in asked:
        known = rng.permutation(np.flatnonzero(grouping.codes < len(grouping.names) - 1))[:_MOST_PEOPLE]
        inside = grouping.codes[known] == group
        # Mann and Whitney's variance, doubled because each person is in the other folds' training data.
        error = np.sqrt(2 * (len(known) + 1) / (12 * inside.sum() * (~inside).sum()))
        margin = error * norm.isf(ALPHA / (2 * len(asked) * len(embeddings)))
        for network, vectors in embeddings.items():
            auc = cross_val_score(probe, vectors[known], inside, scoring="roc_auc", cv=folds).mean()
            finding = PREDICTABLE if auc >= max(TELLING, 0.5 + margin) else ""
            about = grouping.attribute, grouping.names[group], "embeddings", network, grouping.sizes[group]
            rows.append((*about, auc, max(0, auc - margin), min(1, auc + margin), finding))
    return pd.DataFrame(rows, columns=_COLUMNS)
