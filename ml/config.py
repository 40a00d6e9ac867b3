"""The `[matching]` settings. Importing this does not import torch."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt, model_validator


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


class ModelName(StrEnum):
    """The models that `nearhire train` publishes. `ml.recommenders.registry` lists all."""

    ranker = "ranker"
    csagnn = "csagnn"


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class TextConfig(_Section):
    title_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    token_encoder: str = "google/bert_uncased_L-2_H-128_A-2"
    max_tokens: PositiveInt = 128
    columns: tuple[str, ...] = ()
    """The user's own columns of members and jobs that the models read, as part of the text."""

    @model_validator(mode="after")
    def _nothing_personal(self) -> "TextConfig":
        if personal := {"name", "email", "profile_url"}.intersection(self.columns):
            raise ValueError(f"names and contact details never reach a model, so remove {min(personal)}")
        return self


class Schedule(_Section):
    """Training goes in rounds, and is validated after each."""

    learning_rate: PositiveFloat = 0.01
    max_rounds: PositiveInt = 10
    round_steps: PositiveInt = 25


class WhinConfig(Schedule):
    size: PositiveInt = 64
    """The length of the embeddings."""
    layers: PositiveInt = 2
    sampling: tuple[PositiveInt, ...] = ()
    """How many neighbours each hop of a round's subgraph takes. Without hops, it is the whole graph."""


class CsagnnConfig(Schedule):
    form: Literal["ranking", "paper"] = "ranking"
    """`paper` is the published model and loss. `ranking` adds history, a product term and a softmax loss."""
    size: PositiveInt = 32
    heads: PositiveInt = 2
    skills: PositiveInt = 4
    """How many of a job's skills query each profile."""
    tokens: PositiveInt = 48
    """How many tokens of a profile are attended to."""
    neighbours: tuple[PositiveInt, ...] = (4, 2)
    """How many connections the sampler keeps at each hop. There is one layer per hop."""
    learning_rate: PositiveFloat = 0.005
    round_steps: PositiveInt = 50

    @model_validator(mode="after")
    def _heads_divide_size(self) -> "CsagnnConfig":
        if self.size % self.heads:
            raise ValueError(f"size ({self.size}) must be a multiple of heads ({self.heads})")
        return self


class MatchingConfig(_Section):
    seed: NonNegativeInt = 0
    location_filter: bool = True
    commute_km: PositiveFloat = 60
    network: bool = True
    """Whether the models use connections at all."""
    stored_candidates: PositiveInt = 25
    stored_jobs: PositiveInt = 10
    exact_pairs: NonNegativeInt = 1_000_000_000
    """With more pairs of members and open jobs than this, lists made in bulk use approximate search."""
    text: TextConfig = TextConfig()
    whin: WhinConfig = WhinConfig()
    csagnn: CsagnnConfig = CsagnnConfig()
