"""Models that train in a moment, and what they leave in the graph."""

from app.workflows import matching
from app.workflows.requests import Request
from app.workspace import Workspace
from ml.config import MatchingConfig
from ml.renewal.config import RefreshConfig


def quick(workspace, size=8, refresh=None, **settings):
    brief = {"max_rounds": 1, "round_steps": 2}
    text = {"title_encoder": MatchingConfig().text.token_encoder}
    config = MatchingConfig(text=text, whin=brief | {"size": size}, csagnn=brief, **settings)
    changes = {"matching": config, "refresh": RefreshConfig(**refresh or {})}
    return Workspace(workspace.home, workspace.settings.model_copy(update=changes))


def scores(workspace):
    return workspace.graph.read(
        """MATCH (a)-[r:TOP_CANDIDATE|TOP_JOB]->(b)
        RETURN a.id, b.id, r.rank, r.score, r.csagnn_score, a.embedding ORDER BY a.id, r.rank"""
    )


def listed(workspace, job, **request):
    return [row["member_id"] for row in matching.for_job(workspace, job, Request(**request)).rows]
