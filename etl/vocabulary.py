"""Skills, companies and schools: one node for a name, however it is capitalised or spaced."""

import unicodedata

import pandas as pd

from graphdb.bulk.records import SEPARATOR

EXTERNAL_ID = "external_id"
"""The id that a table gives a node which already has one made from its name."""

_TYPED = str.maketrans("\u2018\u2019\u2013\u2014", "''--", " ")
"""Undoes a word processor's apostrophes and dashes, and drops spaces."""


def id_for(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def spelling(name: str) -> str:
    """Equal for names of the same thing. Punctuation counts, or C, C++ and C# would be one skill."""
    return id_for(name).translate(_TYPED)


def identified(rows: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """The rows of a vocabulary's own table, each with the id of one of `nodes` or of a new node."""
    renamed = _lookup(nodes, EXTERNAL_ID, exact=True) | _lookup(nodes, "id", exact=True)
    given = rows["id"].map(renamed).astype("str")
    new = rows["id"].where(given.isna())

    made_from_name = nodes[nodes["id"].map(spelling) == nodes["name"].map(spelling)]
    namesake = rows["name"].map(spelling).map(_lookup(made_from_name, "name")).astype("str")
    external = new.where(namesake.notna()).fillna(rows.get(EXTERNAL_ID, new.iloc[:0]))
    rows = rows.assign(id=given.fillna(namesake.where(new.notna())).fillna(new), **{EXTERNAL_ID: external})

    known = pd.concat([nodes, rows.dropna(subset="id")])
    ids = _lookup(known, "id") | _lookup(known, "name")
    return rows.assign(id=rows["id"].fillna(_resolve(rows["name"][rows["id"].isna()], ids)))


def resolved(names: pd.Series, nodes: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """The node that each of `names` means, by name, id or alias; and `nodes` with those that this creates."""
    aliases = nodes.assign(alias=nodes["aliases"].str.split(SEPARATOR)).explode("alias")
    ids = _lookup(aliases, "alias")
    for column in (EXTERNAL_ID, "id", "name"):
        ids |= _lookup(nodes, column)
    meant = _resolve(names, ids)
    mentioned = pd.DataFrame({"id": meant, "name": names}).drop_duplicates("id")
    created = mentioned[~mentioned["id"].isin(nodes["id"])]
    return meant, pd.concat([nodes, created], ignore_index=True).astype("str")


def _lookup(nodes: pd.DataFrame, column: str, exact: bool = False) -> dict[str, str]:
    """Ids by the spelling of `column`. Of several, the smallest, so that every load picks the same."""
    nodes = nodes.dropna(subset=column).sort_values("id", ascending=False)
    names = nodes[column].tolist()
    return dict(zip(names if exact else map(spelling, names), nodes["id"].tolist(), strict=True))


def _resolve(names: pd.Series, ids: dict[str, str]) -> pd.Series:
    positions, distinct = pd.factorize(names)
    found = [ids.setdefault(spelling(name), id_for(name)) for name in distinct.tolist()]
    return pd.Series(found, dtype="str").take(positions).set_axis(names.index)
