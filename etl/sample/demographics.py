"""Invented groups for the audit to check, and a bias for it to find."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.draws import weighted

_GROUPS: dict[str, dict[str | None, float]] = {
    "gender": {"woman": 46, "man": 47, "non-binary": 1.5, None: 5.5},
    "origin": {"local": 62, "newcomer": 33, None: 5},
}
_ENDS = ["member_id", "other_id"]


def with_demographics(tables: dict[str, pd.DataFrame], seed: int, *, bias: bool) -> dict[str, pd.DataFrame]:
    """The groups are drawn independently of everything else, so without `bias` they differ only by chance."""
    rng, members = np.random.default_rng([seed, 1]), tables["members"]["id"]
    groups = {
        name: np.array(list(shares))[weighted(rng, list(shares.values()), len(members))]
        for name, shares in _GROUPS.items()
    }
    tables = tables | {"demographics": pd.DataFrame({"member_id": members, **groups})}
    if bias:
        tables["connections"] = _shut_out(rng, tables["connections"], members[groups["origin"] == "newcomer"])
    return tables


def _shut_out(rng: Generator, connections: pd.DataFrame, group: pd.Series) -> pd.DataFrame:
    """The group's people know about as many as before, but only each other, whatever their work.

    Their profiles and applications stay as they were, so the network alone can set them back.
    """
    theirs = connections[_ENDS].isin(group.tolist())
    loose = rng.permutation(connections[_ENDS].to_numpy()[theirs.to_numpy()])
    pairs = np.sort(loose[: len(loose) // 2 * 2].reshape(-1, 2))
    cut = theirs.any(axis=1)
    new = connections[cut].head(len(pairs)).assign(**dict(zip(_ENDS, pairs.T, strict=True)))
    new = new[new["member_id"] != new["other_id"]].drop_duplicates(_ENDS)
    return pd.concat([connections[~cut], new], ignore_index=True)
