"""A self-check of the published model's lists of people against a demographics file. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from app.workflows import grouping, models
from app.workspace import Workspace
from etl.demographics import MOST_GROUPS
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.progress import step
from graphdb.schema import JOB, MEMBER
from ml.fairness import outcomes
from ml.fairness.findings import ALARMS, OFF, ON, findings
from ml.fairness.groups import FEWEST_PEOPLE, groupings
from ml.fairness.leakage import leakage

SELECTED, ABOVE_MEDIAN, WITHIN_REACH = "selected", "above median", "within reach"
_SEED = 0


@dataclass(frozen=True)
class Audit:
    model_version: str
    top: int
    jobs: int
    people: int
    reranked_by: str | None
    rates: pd.DataFrame
    """From `ml.fairness.findings`."""
    leakage: pd.DataFrame
    notes: list[str]

    @property
    def gaps(self) -> pd.DataFrame:
        """In the lists as they are shown."""
        return self.rates[self.rates["finding"].isin(ALARMS) & (self.rates["network"] == ON)]

    @property
    def rows(self) -> list[Row]:
        return [*self.rates.to_dict("records"), *self.leakage.to_dict("records")]

    @property
    def verdict(self) -> str:
        if self.rates["p"].isna().all():
            return f"Nothing was compared: that takes two groups of at least {FEWEST_PEOPLE} people."
        if groups := len(self.gaps.drop_duplicates(["attribute", "group"])):
            return f"Groups with an impact ratio below 0.8, beyond chance: {groups}."
        return "No group has an impact ratio below 0.8 that chance does not explain."


def audit(
    workspace: Workspace, file: Path, top: int, jobs: int, attributes: Sequence[str] | None = None
) -> Audit:
    """On the lists of `top` people for up to `jobs` open jobs, drawn at random."""
    version = models.require_published(workspace).version
    known, notes = _usable(grouping.from_file(workspace, file, attributes), file)
    balanced_by, matcher = grouping.balanced_by(workspace), models.matcher(workspace)
    members = matcher.snapshot.nodes[MEMBER]["id"]
    if strangers := (~known.index.isin(members)).sum():
        if strangers == len(known):
            raise NearhireError(f"None of the ids in {file} is a member's. Its first is '{known.index[0]}'.")
        notes.append(f"Ids in the file that are no member's: {strangers:,}.")
    if not (len(matcher.open_jobs) and len(matcher.snapshot.listed(MEMBER))):
        raise NearhireError("There are no lists to audit. That takes an open job and a discoverable member.")

    drawn = np.sort(np.random.default_rng(_SEED).permutation(len(matcher.open_jobs))[:jobs])
    tallies, embeddings = {}, {}
    for network, seeing in (ON, matcher), (OFF, matcher.unconnected):
        ranking = seeing.ranking(JOB, config=workspace.settings.matching)
        tallies[SELECTED, network] = outcomes.selected(ranking, drawn, top, balanced_by)
        tallies[ABOVE_MEDIAN, network] = outcomes.above_median(ranking, drawn, _SEED)
        embeddings[network] = seeing.scene.embeddings(MEMBER).cpu().numpy()
    tallies[WITHIN_REACH, ON] = outcomes.within_reach(ranking.pool, drawn)

    people = matcher.snapshot.listed(MEMBER)
    divided = groupings(known.reindex(members.iloc[people]))
    with step("Comparing the groups"):
        rates = findings({key: tally.of(people) for key, tally in tallies.items()}, divided, _SEED)
        leaks = leakage({key: vectors[people] for key, vectors in embeddings.items()}, divided, _SEED)
    return Audit(
        version, top, len(drawn), len(people), workspace.settings.fairness.attribute, rates, leaks, notes
    )


def _usable(known: pd.DataFrame, file: Path) -> tuple[pd.DataFrame, list[str]]:
    """Without the columns that would single people out, and a note on each."""
    counts = known.nunique()
    notes = [
        f"Left out '{name}', which has {count:,} values. Put them into at most {MOST_GROUPS} groups."
        for name, count in counts[counts > MOST_GROUPS].items()
    ]
    if not (usable := counts.between(1, MOST_GROUPS)).any():
        raise NearhireError(" ".join([f"{file} has no attribute to compare by.", *notes]))
    return known.loc[:, usable], notes
