"""One person: their profile, and the people who are like them or near them."""

from app.workspace import Workspace
from graphdb import people
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.gates import Gate
from graphdb.people import Profile
from graphdb.queries import NAMED


def profile(workspace: Workspace, member_id: str) -> Profile:
    if not (found := people.profile(workspace.graph, member_id)):
        raise NearhireError("This person is not available.")
    return found


def inferred_skills(workspace: Workspace, member_id: str, top: int = 12) -> dict[str, int]:
    return people.inferred_skills(workspace.graph, member_id, top)


def similar(workspace: Workspace, member_id: str, top: int = 6) -> list[Row]:
    """Headlines, the most alike first. Empty for someone who joined after the last training or refresh."""
    rows = Gate.EMBEDDINGS.read(workspace.graph, NAMED["similar_members"].cypher, member=member_id, top=top)
    return people.headlines(workspace.graph, [row["member_id"] for row in rows])


def may_know(workspace: Workspace, member_id: str, top: int = 6) -> list[Row]:
    """Headlines, each with a `note` that says what the two have in common."""
    ties = people.may_know(workspace.graph, member_id, top)
    return [row | {"note": ties[row["id"]].sentence} for row in people.headlines(workspace.graph, list(ties))]
