"""What several commands take."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from app.workspace import Workspace


def workspace(context: typer.Context) -> "Workspace":
    """The workspace that `--home` or NEARHIRE_HOME names."""
    from app.workspace import Workspace

    return Workspace(context.obj)
