"""What the last scoring knew and found, kept so that the next need only work on what has changed."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import safetensors.numpy

from graphdb import drafts
from graphdb.schema import JOB, MEMBER, SIDES, NodeType
from ml.matcher import Matcher
from ml.matrices import drifted
from ml.ranker.pairs import Pairs

T = TypeVar("T", "Roster", Pairs)


@dataclass(frozen=True, eq=False)
class Roster:
    """The open jobs, or all members, numbered as a pool numbers them."""

    keys: np.ndarray
    digests: np.ndarray
    embeddings: np.ndarray
    """Each as it was when the node last counted as changed, so that many small moves add up."""

    @staticmethod
    def of(matcher: Matcher, node: NodeType) -> "Roster":
        snapshot = matcher.snapshot
        rows = matcher.open_jobs.rows if node == JOB else np.arange(snapshot.count(node))
        embeddings = matcher.scene.embeddings(node).cpu().numpy()
        return Roster(snapshot.keys(node)[rows], snapshot.digests[node][rows], embeddings[rows])

    def carry_over(self, old: "Roster", tolerance: float) -> np.ndarray:
        """[old nodes]: the number here of each that has not changed, or -1. These keep their embeddings."""
        numbers = pd.Index(self.keys).get_indexer(old.keys)
        was = np.flatnonzero(numbers >= 0)
        edited = self.digests[numbers[was]] != old.digests[was]
        numbers[was[edited | drifted(old.embeddings[was], self.embeddings[numbers[was]], tolerance)]] = -1
        self.embeddings[numbers[numbers >= 0]] = old.embeddings[numbers >= 0]
        return numbers


@dataclass(frozen=True, eq=False)
class Ledger:
    rosters: dict[NodeType, Roster]
    finalists: dict[NodeType, Pairs]
    """For each list, the best score first. A side that has no list is missing."""

    def listed(self) -> np.ndarray:
        """The keys of the members who were discoverable, where there were lists."""
        return self.rosters[MEMBER].keys[self.finalists[MEMBER].queries]

    def save(self, file: Path) -> None:
        arrays = {f"{side.label} {k}": v for side in SIDES for k, v in vars(self.rosters[side]).items()}
        for side, pairs in self.finalists.items():
            for name, part in vars(pairs).items():
                named = part.items() if isinstance(part, dict) else [("", part)]
                arrays |= {f"{side.label} {name} {key}".strip(): array for key, array in named}
        with drafts.replacing(file) as draft:
            draft.write_bytes(safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()}))

    @staticmethod
    def load(file: Path) -> "Ledger | None":
        """None if it is missing or damaged. It is only a cache."""
        try:
            arrays = safetensors.numpy.load_file(file)
        except (OSError, safetensors.SafetensorError):
            return None

        def part(name: str) -> Any:
            within = {k.removeprefix(f"{name} "): v for k, v in arrays.items() if k.startswith(f"{name} ")}
            return arrays.get(name, within)

        def built(kind: type[T], side: NodeType) -> T:
            return kind(*(part(f"{side.label} {field.name}") for field in fields(kind)))

        ranked = [side for side in SIDES if f"{side.label} queries" in arrays]
        return Ledger({s: built(Roster, s) for s in SIDES}, {side: built(Pairs, side) for side in ranked})
