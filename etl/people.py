"""One member for a person whom several files know by different ids, on the same profile URL or email."""

import pandas as pd

from etl import contacts
from etl.report import Report
from graphdb.bulk.columns import among, by_distinct
from graphdb.bulk.records import SEPARATOR

COLUMNS = ["name", "titles", "email", "profile_url", "other_ids"]
"""What is needed of the stored members."""

KEYS = {"profile_url": contacts.url_key, "email": contacts.email_key}
"""The columns that say who somebody is, and how each is compared."""

_COMMON_NAME, _SHOWN = 5, 5


class People:
    def __init__(self, stored: pd.DataFrame) -> None:
        self._known = stored.reindex(columns=["id", *COLUMNS]).astype("str").assign(file="0")
        self._files = 0
        self._merged: dict[str, str] = {}
        """From each other id to the member's own."""
        self._remember(stored)
        self._merged_before = len(self._merged)

    def ids(self, given: pd.Series) -> pd.Series:
        return by_distinct(given, lambda ids: ids.map(self._merged)).fillna(given) if self._merged else given

    def join(self, rows: pd.DataFrame, second_hand: bool) -> pd.DataFrame:
        """One file's members, under the ids of those already known. Its own ids are different people."""
        rows = rows.assign(id=self.ids(rows["id"]))
        for column in KEYS:
            new = rows[~among(rows["id"], self._known["id"])]
            if len(new) and len(self._known):
                ours, theirs = holders(rows, column), holders(self._known, column)
                same = theirs.reindex(ours.index[among(ours, new["id"])]).dropna()
                same = same[~among(same, rows["id"])]
                self._merged |= dict(zip(ours[same.index], same, strict=True))
                rows = rows.assign(id=self.ids(rows["id"]))
        if second_hand:
            rows = rows.assign(titles=rows["titles"].mask(self._already_held(rows)))
        self._files += 1
        self._known = pd.concat([self._known, rows[["id", *COLUMNS]].assign(file=str(self._files))])
        self._remember(rows)
        others = pd.Series(self._merged, dtype="str").sort_index()
        listed = others.index.to_series().groupby(others.to_numpy()).agg(SEPARATOR.join)
        return rows.assign(other_ids=rows["id"].map(listed).astype("str"))

    def describe(self, report: Report) -> None:
        if merged := len(self._merged) - self._merged_before:
            report.notes.append(
                f"Merged with a member of the same profile URL, email or other id: {merged:,}."
            )
        if pairs := self._namesakes():
            more = f" and {len(pairs) - _SHOWN:,} more" if len(pairs) > _SHOWN else ""
            report.notes.append(
                f"Likely duplicates, kept apart as only the name agrees: {'; '.join(pairs[:_SHOWN])}{more}. "
                "The same email or profile URL merges people, and --owner gives an archive's owner theirs."
            )

    def _remember(self, rows: pd.DataFrame) -> None:
        others = rows.set_index("id")["other_ids"].dropna().str.split(SEPARATOR).explode()
        others = others[~among(others, self._known["id"])]
        self._merged = dict(zip(others, others.index, strict=True)) | self._merged

    def _already_held(self, rows: pd.DataFrame) -> pd.Series:
        """One title must not replace a list that has it."""
        held = self._known[among(self._known["id"], rows["id"])].groupby("id")["titles"].last().dropna()
        titles = {(id, title) for id, cell in held.items() for title in cell.split(SEPARATOR)}
        return pd.Series(
            [pair in titles for pair in zip(rows["id"], rows["titles"], strict=True)], rows.index, bool
        )

    def _namesakes(self) -> list[str]:
        """New members and others of their name from elsewhere, whom no two URLs or emails tell apart."""
        if self._known["file"].nunique() < 2:
            return []
        people = self._known.groupby("id", as_index=False).first().dropna(subset="name")
        people = people.assign(key=people["name"].str.casefold())
        people = people[people.groupby("key")["id"].transform("size").between(2, _COMMON_NAME)]
        pairs = people.merge(people, on="key", suffixes=("", "_2")).query("file < file_2")
        for column in KEYS:
            pairs = pairs[pairs[column].isna() | pairs[f"{column}_2"].isna()]
        return [f"{pair.name} ({pair.id} and {pair.id_2})" for pair in pairs.itertuples()]


def holders(people: pd.DataFrame, column: str) -> pd.Series:
    """Ids by key. One that several hold, such as an agency's address, identifies nobody."""
    people = people.dropna(subset=column)
    keyed = pd.DataFrame({"id": people["id"], "key": people[column].map(KEYS[column])}, dtype="str")
    return keyed.dropna().drop_duplicates().drop_duplicates("key", keep=False).set_index("key")["id"]
