"""The skill links that follow from text. They have no source, and each load works them out anew."""

import pandas as pd

from etl.merging import LOADED_FROM
from etl.rules import EXTRACTED
from etl.skills.finder import Finder
from etl.tables import JOB_SKILLS, JOBS, MEMBER_SKILLS, MEMBERS
from graphdb.bulk.columns import among
from graphdb.bulk.records import FROM, SEPARATOR, TO

TEXTS = {MEMBER_SKILLS: (MEMBERS, ["titles", "summary"]), JOB_SKILLS: (JOBS, ["title", "description"])}
"""For each table of skill links, whose they are and the columns that are searched."""


def loaded(links: pd.DataFrame) -> pd.DataFrame:
    """The links that came in a table."""
    return links[(links["source"] != EXTRACTED) | links[LOADED_FROM].notna()]


def silent(texts: pd.DataFrame, links: pd.DataFrame) -> pd.Series:
    """By id, the text of those who have some and state no skill."""
    stating = links.loc[links["source"] != EXTRACTED, FROM]
    texts = texts[~among(texts["id"], stating)].set_index("id").dropna(how="all").fillna("")
    heading, body = (texts[column] for column in texts)
    return (heading + "\n" + body).str.replace(SEPARATOR, "\n")


def extended(links: pd.DataFrame, texts: pd.Series, finder: Finder) -> pd.DataFrame:
    """`links`, and one for each further skill in `texts`."""
    positions, distinct = pd.factorize(texts)
    skills = pd.Series([finder.find(text) for text in distinct.tolist()], dtype=object)
    found = skills.take(positions).set_axis(texts.index).explode().dropna()
    new = pd.DataFrame({FROM: found.index, TO: found.to_numpy(), "source": EXTRACTED}, dtype="str")
    own = among(links[FROM], texts.index)
    return pd.concat([links[~own], pd.concat([links[own], new]).drop_duplicates([FROM, TO])]).astype("str")
