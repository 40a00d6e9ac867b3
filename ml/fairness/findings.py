"""From what the lists did for each person to a verdict on each group."""

from collections.abc import Hashable, Mapping, Sequence
from enum import StrEnum

import numpy as np
import pandas as pd

from ml.fairness.chance import ALPHA, DEALS, Chance
from ml.fairness.groups import UNKNOWN, Grouping
from ml.fairness.rates import Tally, rates

FOUR_FIFTHS = 0.8
ON, OFF, ADDED = "on", "off", "added"
"""With the network, without it, and the difference."""


class Finding(StrEnum):
    none = ""
    unknown = UNKNOWN
    small = "small group"
    chance = "could be chance"
    slight = "slight gap"
    """Beyond chance, but within four fifths."""
    gap = "gap"
    network = "gap from the network"
    """A gap that connections widen, beyond chance."""


ALARMS = (Finding.gap, Finding.network)


def findings(
    tallies: Mapping[tuple[str, str], Tally], groupings: Sequence[Grouping], seed: int, deals: int = DEALS
) -> pd.DataFrame:
    """A row for each group and each of the tallies, which are keyed by measure and ON or OFF."""
    rng = np.random.default_rng(seed)
    added = {
        (measure, ADDED): off._replace(hits=tallies[measure, ON].hits - off.hits)
        for (measure, network), off in tallies.items()
        if network == OFF
    }
    tested: dict[Hashable, Tally] = dict([*tallies.items(), *added.items()])
    chance, rows = Chance(tested, groupings, rng, deals), []
    for grouping in groupings:
        for (measure, network), tally in tallies.items():
            for group, row in enumerate(rates(tally, grouping, rng).to_dict("records")):
                best = row.pop("reference")
                compared = group in grouping.tested and group != best and not np.isnan(row["ratio"])
                p = chance.p((measure, network), grouping, group, best) if compared else np.nan
                finding = _finding(grouping, group, row["ratio"], p)
                if finding == Finding.gap and network == ON and (measure, ADDED) in added:
                    widened = chance.p((measure, ADDED), grouping, group, best) <= ALPHA
                    finding = Finding.network if widened else finding
                about = {"attribute": grouping.attribute, "group": grouping.names[group]}
                about |= {"measure": measure, "network": network}
                verdict = {
                    "against": grouping.names[best] if best >= 0 else None,
                    "p": p,
                    "finding": finding.value,
                }
                rows.append(about | {"people": grouping.sizes[group]} | row | verdict)
    return pd.DataFrame(rows).query("people > 0")


def _finding(grouping: Grouping, group: int, ratio: float, p: float) -> Finding:
    if group not in grouping.tested:
        return Finding.unknown if group == len(grouping.names) - 1 else Finding.small
    if ratio < FOUR_FIFTHS:
        return Finding.gap if p <= ALPHA else Finding.chance
    return Finding.slight if p <= ALPHA else Finding.none
