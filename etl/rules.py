"""Where a table departs from "the last value that is not blank wins"."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from graphdb.bulk.records import FROM, TO

EXTRACTED = "extracted"
"""The `source` of a skill link that was found in text."""

Rule = Callable[[pd.DataFrame, np.ndarray], pd.DataFrame]
"""Adjusts the values of stored and new rows before they are merged. The array numbers each row's record."""


def latest_counts(column: str) -> Rule:
    """A row has no say if another of its record is dated later."""

    def rule(values: pd.DataFrame, record: np.ndarray) -> pd.DataFrame:
        when = pd.to_datetime(values[column], format="ISO8601", utc=True)
        return values.mask(when < when.groupby(record).transform("max"), axis=0)

    return rule


def stated_beats_extracted(values: pd.DataFrame, record: np.ndarray) -> pd.DataFrame:
    extracted = values["source"] == EXTRACTED
    also_stated = ~extracted.groupby(record).transform("all")
    return values.assign(source=values["source"].mask(extracted & also_stated))


def an_end_ends_the_role(values: pd.DataFrame, _: np.ndarray) -> pd.DataFrame:
    ended = values["current"].isna() & values["end"].notna()
    return values.assign(current=values["current"].mask(ended, "false"))


def started_and_not_ended(roles: pd.DataFrame) -> pd.Series:
    return (roles["start"].notna() & roles["end"].isna()).map({True: "true", False: "false"})


def without_echoes(roles: pd.DataFrame) -> pd.DataFrame:
    """A current role with no start, as a contact's archive gives it, is the one whose start is known."""
    current = roles[roles["current"] == "true"].dropna(subset="title").sort_values("start")
    echoes = current.index[current.duplicated([FROM, TO, "title"]) & current["start"].isna()]
    return roles.drop(index=echoes)
