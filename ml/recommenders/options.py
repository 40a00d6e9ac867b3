"""What can follow a model's name, as in `emb-ih:text=full,encoder=word2vec,size=200`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from ml.config import MatchingConfig, Schedule

HEADS = 2


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    filter: bool | None = None
    """The location filter. None follows the settings."""

    def can_vary(self, option: str) -> bool:
        return option in type(self).model_fields

    def applied_to(self, config: MatchingConfig) -> MatchingConfig:
        return config if self.filter is None else config.model_copy(update={"location_filter": self.filter})


class KnnOptions(Options):
    neighbours: PositiveInt = 500
    shrink: NonNegativeFloat = 10
    """Added to each item's count, so that two rare items that meet once are not thought alike."""


class EmbOptions(Options):
    text: Literal["titles", "full", "titles+industry"] = "titles"
    encoder: Literal["multilingual", "bert", "word2vec", "doc2vec"] = "multilingual"
    size: PositiveInt = 100
    file: Path | None = None
    """Pre-trained vectors in word2vec's text format, or its binary one if the name has `.bin`."""

    def can_vary(self, option: str) -> bool:
        pretrained = self.file or self.encoder not in ("word2vec", "doc2vec")
        return super().can_vary(option) and not (option == "size" and pretrained)

    @model_validator(mode="after")
    def _suits_the_encoder(self) -> "EmbOptions":
        if self.file and self.encoder != "word2vec":
            raise ValueError("file goes with encoder=word2vec")
        if "size" in self.model_fields_set and not self.can_vary("size"):
            raise ValueError("a pre-trained encoder has its own size, so use encoder=word2vec or doc2vec")
        return self


class NetworkOptions(Options, Schedule):
    size: Annotated[int, Field(gt=0, multiple_of=HEADS)] = 32
    batch: PositiveInt = 256
    """Applications in a step."""
    max_rounds: PositiveInt = 20


class TextOptions(NetworkOptions):
    tokens: PositiveInt = 128
    learning_rate: PositiveFloat = 0.003


class GraphOptions(NetworkOptions):
    """A step runs over the whole graph whatever its batch, so steps are few and large."""

    layers: PositiveInt = 2
    neighbours: PositiveInt = 5
    batch: PositiveInt = 4096
    round_steps: PositiveInt = 10


class LightGcnOptions(NetworkOptions):
    size: PositiveInt = 128
    layers: NonNegativeInt = 3
    penalty: NonNegativeFloat = 5e-4
    batch: PositiveInt = 4096
    learning_rate: PositiveFloat = 0.02
    round_steps: PositiveInt = 60


class PretrainedOptions(NetworkOptions):
    """With its two subclasses, the first paper's settings."""

    hops: NonNegativeInt = 3
    """Of the subgraphs that WHIN is pre-trained on. With 0 it is the whole graph."""
    neighbours: PositiveInt = 5


class SocialOptions(PretrainedOptions):
    layers: NonNegativeInt = 2


class AttentionOptions(PretrainedOptions):
    skills: PositiveInt = 10
    tokens: PositiveInt = 128


class CsagnnOptions(SocialOptions, AttentionOptions):
    pass
