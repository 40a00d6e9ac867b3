"""A trained model, and its two files: JSON and safetensors, so that opening one runs no code."""

from dataclasses import dataclass

import safetensors.torch
import torch
from pydantic import BaseModel
from torch import nn

from graphdb.errors import NearhireError
from ml.config import MatchingConfig
from ml.neural.csagnn import Csagnn
from ml.neural.whin import Whin
from ml.ranker.ranker import Ranker
from ml.report import Report

FORMAT = 1


class _Format(BaseModel):
    format: int = FORMAT


class Card(_Format):
    config: MatchingConfig
    report: Report
    rankers: dict[str, Ranker]
    """By the label of the node that a list is for."""
    validated: dict[str, Ranker] = {}
    """The same before they learned from the validation episode too. Models are compared by these."""


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    whin: Whin
    csagnn: Csagnn

    def to_bytes(self) -> tuple[bytes, bytes]:
        """The card and the weights."""
        return self.card.model_dump_json().encode(), safetensors.torch.save(self._networks.state_dict())

    @staticmethod
    def from_bytes(card_file: bytes, weights_file: bytes, device: torch.device) -> "Model":
        try:
            if _Format.model_validate_json(card_file).format > FORMAT:
                raise NearhireError("The model was made by a newer nearhire. Upgrade to use it.")
            card, weights = Card.model_validate_json(card_file), safetensors.torch.load(weights_file)
        except (ValueError, safetensors.SafetensorError) as error:
            raise NearhireError("The model's files are damaged. Run `nearhire train` again.") from error
        whin = Whin(card.config.whin, len(weights["whin.centre"]))
        model = Model(card, whin, Csagnn(card.config.csagnn, card.config.whin.size))
        model._networks.to(device).load_state_dict(weights)
        return model

    @property
    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"whin": self.whin, "csagnn": self.csagnn})
