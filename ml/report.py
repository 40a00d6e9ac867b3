"""What a training run found. Importing this does not import torch."""

from pydantic import BaseModel


class Validation(BaseModel):
    """One direction's results on held-out applications. These also chose its parts, so they flatter it."""

    queries: int
    ndcg: float
    """nDCG@10 over the whole pool."""
    parts: list[str]
    best_signal: str
    best_signal_ndcg: float


class Report(BaseModel):
    members: int
    jobs: int
    applications: int
    link_auc: float | None
    """WHIN's AUC on held-out links against random ones."""
    csagnn_trained: bool = True
    """False where there was no pair to learn from, as in a graph with no jobs. It then gives no score."""
    candidates: Validation | None
    """Of lists for jobs. None where there was too little history, and the fixed blend ranks."""
    jobs_for_members: Validation | None
