"""The models by name, and how a name with options is read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

from pydantic import ValidationError

from graphdb.errors import NearhireError
from ml.config import ModelName
from ml.recommenders.options import (
    AttentionOptions,
    CsagnnOptions,
    EmbOptions,
    GraphOptions,
    KnnOptions,
    LightGcnOptions,
    NetworkOptions,
    Options,
    PretrainedOptions,
    SocialOptions,
    TextOptions,
)

if TYPE_CHECKING:
    from ml.recommenders.protocol import Recommender
    from ml.recommenders.study import Study


@dataclass(frozen=True)
class Entry:
    fit: str
    """`module.function` in this package, from a study and the options to a `Recommender`."""
    options: type[Options]
    about: str
    outsiders: bool = True
    """Whether it can rank for a job that is not in the graph."""


MODELS = {
    "ranker": Entry("default.ranker", Options, "The default: many signals, fused"),
    "csagnn": Entry("default.csagnn", Options, "The default's CSAGNN alone, on the default's candidates"),
    "csagnn-paper": Entry("social.published", CsagnnOptions, "CSAGNN as published"),
    "csagnn-no-s": Entry("social.without_s", AttentionOptions, "Without messages from connections"),
    "csagnn-no-a": Entry("social.without_a", SocialOptions, "Without job-specific attention"),
    "csagnn-no-csa": Entry("social.without_csa", PretrainedOptions, "Without either: text and WHIN"),
    "csagnn-no-csa-h": Entry("social.without_csa_h", NetworkOptions, "Without WHIN too: text alone"),
    "lightgcn": Entry("lightgcn.lightgcn", LightGcnOptions, "Graph convolution over applications", False),
    "pjfnn": Entry("textual.pjfnn", TextOptions, "Two convolutional text encoders"),
    "bpjfnn": Entry("textual.bpjfnn", TextOptions, "Two BiLSTM text encoders"),
    "apjfnn": Entry("textual.apjfnn", TextOptions, "BiLSTMs with hierarchical attention"),
    "mv-con": Entry("mvcon.mvcon", TextOptions, "A text model and an RGCN that teach each other", False),
    "han": Entry("heterogeneous.han", GraphOptions, "Heterogeneous graph attention network", False),
    "hgt": Entry("heterogeneous.hgt", GraphOptions, "Heterogeneous graph transformer", False),
    "emb": Entry("embeddings.emb", EmbOptions, "The job's text against the member's"),
    "emb-uh": Entry("embeddings.emb_uh", EmbOptions, "A job is the mean of its applicants", False),
    "emb-uhl": Entry("embeddings.emb_uhl", EmbOptions, "A job is its latest applicant", False),
    "emb-ih": Entry("embeddings.emb_ih", EmbOptions, "A member is the mean of the jobs applied to"),
    "emb-ihl": Entry("embeddings.emb_ihl", EmbOptions, "A member is the latest job applied to"),
    "pop": Entry("counting.pop", Options, "Whoever, or whatever, has most applications"),
    "itemknn": Entry("counting.itemknn", KnnOptions, "Nearest neighbours by shared applications", False),
}


@dataclass(frozen=True)
class Spec:
    """A model with the options that were given. Making one checks them."""

    name: str
    given: Mapping[str, str] = field(default_factory=dict)
    options: Options = field(init=False)

    def __post_init__(self) -> None:
        if self.name not in MODELS:
            raise NearhireError(f"There is no model '{self.name}'. Choose from {', '.join(MODELS)}.")
        if unknown := [key for key in self.given if not self.takes(key)]:
            known = ", ".join(self.entry.options.model_fields)
            raise NearhireError(f"{self.name} has no option '{unknown[0]}'. It takes {known}.")
        try:
            object.__setattr__(self, "options", self.entry.options.model_validate(self.given))
        except ValidationError as error:
            fault = error.errors()[0]
            problem = ": ".join([*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, ")])
            raise NearhireError(f"Bad option in {self}: {problem}.") from error

    @staticmethod
    def parse(text: str) -> "Spec":
        """`NAME` or `NAME:key=value,key=value`."""
        name, _, rest = text.partition(":")
        settings = (part.partition("=") for part in re.split(r",\s*(?=\w+=)", rest) if part)
        return Spec(name.lower(), {key: value for key, _, value in settings})

    def __str__(self) -> str:
        return f"{self.name}:{','.join(map('='.join, self.given.items()))}" if self.given else self.name

    @property
    def entry(self) -> Entry:
        return MODELS[self.name]

    @property
    def published(self) -> bool:
        """Whether `nearhire train` makes it. The others are fitted when they are asked for."""
        return self.name in set(ModelName)

    def takes(self, option: str) -> bool:
        return option in self.entry.options.model_fields

    def fit(self, study: "Study") -> "Recommender":
        """Raises `CannotRun` if the data lacks what the model needs."""
        module, _, function = self.entry.fit.partition(".")
        fit = getattr(import_module(f"{__package__}.{module}"), function)
        return study.once(fit, self.options.model_copy(update={"filter": None}))
