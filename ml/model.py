"""A trained model, and its two files: JSON and safetensors, so that opening one runs no code."""

from dataclasses import dataclass
from pathlib import Path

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
_CARD, _WEIGHTS = "model.json", "weights.safetensors"


class _Format(BaseModel):
    format: int = FORMAT


class Card(_Format):
    config: MatchingConfig
    report: Report
    rankers: dict[str, Ranker]
    """By the label of the node that a list is for."""


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    whin: Whin
    csagnn: Csagnn

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _CARD).write_text(self.card.model_dump_json(indent=1), "utf-8")
        safetensors.torch.save_file(self._networks.state_dict(), folder / _WEIGHTS)

    @staticmethod
    def load(folder: Path, device: torch.device) -> "Model":
        try:
            text = (folder / _CARD).read_text("utf-8")
            if _Format.model_validate_json(text).format > FORMAT:
                raise NearhireError(f"The model in {folder} was made by a newer nearhire. Upgrade to use it.")
            card, weights = Card.model_validate_json(text), safetensors.torch.load_file(folder / _WEIGHTS)
        except (OSError, ValueError, safetensors.SafetensorError) as error:
            raise NearhireError(
                f"The model's files in {folder} are missing or damaged. Run `nearhire train` again."
            ) from error
        whin = Whin(card.config.whin, len(weights["whin.centre"]))
        model = Model(card, whin, Csagnn(card.config.csagnn, card.config.whin.size))
        model._networks.to(device).load_state_dict(weights)
        return model

    @property
    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"whin": self.whin, "csagnn": self.csagnn})
