"""Which group each member is in. The file is read each time that it is needed, and kept nowhere."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from app.workspace import Workspace
from etl import demographics
from graphdb import listing
from graphdb.errors import NearhireError


def from_file(workspace: Workspace, file: Path, attributes: Sequence[str] | None = None) -> pd.DataFrame:
    """By the ids that the graph knows."""
    return demographics.read(file, listing.first_ids(workspace.graph), attributes)


def configured(workspace: Workspace, attributes: Sequence[str] | None = None) -> pd.DataFrame:
    file = workspace.home / (workspace.settings.fairness.demographics or Path()).expanduser()
    try:
        return from_file(workspace, file, attributes)
    except NearhireError as error:
        raise NearhireError(f"{error} The file is named under [fairness] in the settings.") from error


def balanced_by(workspace: Workspace) -> pd.Series | None:
    """The groups that lists of people are re-ranked by. None where that is off."""
    if not (attribute := workspace.settings.fairness.attribute):
        return None
    groups = configured(workspace, [attribute]).iloc[:, 0]
    if not 0 < groups.nunique() <= demographics.MOST_GROUPS:
        raise NearhireError(
            f"Lists cannot be re-ranked by {attribute}, which has {groups.nunique():,} groups. "
            f"Under [fairness] in the settings, name a column with up to {demographics.MOST_GROUPS}."
        )
    return groups
