"""The `[refresh]` settings. Importing this does not import torch."""

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat


class RefreshConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tolerance: NonNegativeFloat = 0.05
    """How far a score may move, or an embedding as a share of its length, before it is written again."""
    min_overlap: float = Field(default=0.95, ge=0, le=1)
    """How much of their top tens updated lists must share with lists that are ranked afresh."""
    max_model_days: PositiveFloat = 30
    max_change: PositiveFloat = 0.2
    """The share of the members and jobs, applications or connections that may change before retraining."""
