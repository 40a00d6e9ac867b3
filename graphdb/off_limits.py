"""Companies whose current staff are not to be approached. No model reads this, so the revision stays."""

from collections.abc import Sequence

from graphdb.connection import Graph
from graphdb.schema import COMPANY


def companies(graph: Graph) -> list[str]:
    rows = graph.read(
        f"""MATCH (company:{COMPANY.labels}) WHERE toString(company.off_limits) = 'true'
        RETURN DISTINCT company.name AS name ORDER BY name"""
    )
    return [row["name"] for row in rows]


def mark(graph: Graph, names: Sequence[str], off_limits: bool) -> None:
    """The mark is text, as it is when a `companies` table brings it."""
    graph.write(
        f"""MATCH (company:{COMPANY.labels}) WHERE toLower(company.name) IN $names
        SET company.off_limits = CASE WHEN $off_limits THEN 'true' END""",
        names=[name.strip().lower() for name in names],
        off_limits=off_limits,
    )
