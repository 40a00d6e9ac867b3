"""What a model is fitted on, and the work that the models fitted on it share."""

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from graphdb.errors import NearhireError
from graphdb.schema import APPLIED_TO, NodeType
from ml.episodes import Episode
from ml.material import Material
from ml.neural.device import seeded
from ml.neural.texts import Texts
from ml.snapshot import Snapshot
from ml.text.views import Corpus

T = TypeVar("T")


class CannotRun(NearhireError):
    """The data, or the installation, lacks something that a model or a protocol needs."""


@dataclass(frozen=True, eq=False)
class Study:
    material: Material
    validation: Episode | None = None
    """Where a protocol sets one aside. Otherwise a model that stops early cuts its own."""
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def snapshot(self) -> Snapshot:
        return self.material.snapshot

    @property
    def seed(self) -> int:
        return self.material.config.seed

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(self, *arguments)`, kept. It is seeded, so it does not matter who asks first."""
        key = (work, *arguments)
        if key not in self._memory:
            with seeded(self.seed):
                self._memory[key] = work(self, *arguments)
        return self._memory[key]

    def require_applications(self, least: int = 1) -> None:
        if (count := len(self.snapshot.links(APPLIED_TO))) < least:
            needed = f"at least {least} applications" if least > 1 else "applications"
            raise CannotRun(f"It needs {needed} to learn from, and has {count or 'none'}.")

    def require(self, column: str, *nodes: NodeType) -> None:
        """Some node of each type must have `titles`, `text` or an `industry`."""
        for node in nodes:
            if not any(self.snapshot.nodes[node][column]):
                raise CannotRun(f"It reads {node.label.lower()}s' {column}, and none has any.")


def narrowed(material: Material, snapshot: Snapshot, seed: int | None = None) -> Material:
    """The material for a part of its graph. While the nodes are the same, so is the encoded text."""
    part = copy.copy(material)
    part.snapshot = snapshot
    if seed is not None:
        part.config = material.config.model_copy(update={"seed": seed})
    if snapshot.nodes is not material.snapshot.nodes:
        part.corpus = Corpus(snapshot, material.corpus.encoder)
        part.texts = Texts(snapshot, material.texts.encoder)
    return part
