"""Writing to Neo4j those embeddings and lists that differ from what it holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from graphdb import embeddings, lists
from graphdb.connection import Graph
from graphdb.lease import Lease
from graphdb.progress import step
from graphdb.schema import ID_COLUMNS, STORED_LISTS, NodeType, Relation
from ml.matcher import COLUMNS
from ml.matrices import drifted

_ENTRIES = 5_000
_VECTORS = 100_000
"""In one transaction, so that up to this many nodes of a type change from one model to the next at once."""


@dataclass(frozen=True, eq=False)
class Stored:
    """What the graph holds of one model's results, and so where to start from in writing them."""

    version: str
    ids: Mapping[NodeType, list[str]]
    vectors: dict[NodeType, list[tuple[list[int], np.ndarray]]]
    """Pages of places in `ids`, with their embeddings."""
    entries: dict[Relation, pd.DataFrame]

    @staticmethod
    def read(graph: Graph, ids: Mapping[NodeType, list[str]], version: str) -> "Stored":
        vectors = {
            node: [
                (p["rows"], np.array(p["vectors"], np.float32))
                for p in embeddings.stored(graph, node, own, version)
            ]
            for node, own in ids.items()
        }
        kinds = {"key": int, "owner": "str", "target": "str", "score": float, "too_far": int}
        entries = {}
        for relation in STORED_LISTS:
            pages = [dict.fromkeys(kinds, ()), *lists.every(graph, relation, version)]
            entries[relation] = pd.concat(pd.DataFrame(page).astype(kinds) for page in pages)
        return Stored(version, ids, vectors, entries)

    def write_embeddings(self, lease: Lease, new: Mapping[NodeType, np.ndarray], tolerance: float) -> int:
        """Returns how many were written."""
        written = 0
        with step("Writing the embeddings", sum(map(len, new.values()))) as advance:
            for node, vectors in new.items():
                due = np.ones(len(vectors), bool)
                for rows, old in self.vectors[node]:
                    due[rows] = drifted(old, vectors[rows], tolerance)
                embeddings.drop_index_unless(lease.graph, node, vectors.shape[1])
                for start in range(0, due.sum(), _VECTORS):
                    batch = np.flatnonzero(due)[start : start + _VECTORS]
                    ids = [self.ids[node][row] for row in batch]
                    embeddings.write(lease, node, ids, vectors[batch].tolist(), self.version)
                    written += len(batch)
                embeddings.create_index(lease.graph, node, vectors.shape[1])
                advance(len(vectors))
        return written

    def write_lists(self, lease: Lease, new: Mapping[NodeType, pd.DataFrame], tolerance: float) -> int:
        """`new` has `COLUMNS` for each side that has lists. Returns how many were written, or removed."""
        written = 0
        for relation in STORED_LISTS:
            owner, target = ID_COLUMNS[relation.source]
            frame = new.get(relation.source, pd.DataFrame(columns=COLUMNS))
            frame = frame.rename(columns={owner: "owner", target: "target"})
            due = _moved(self.entries[relation], frame, tolerance)
            starts = np.arange(len(due)) - due.groupby("owner").cumcount()
            with step(f"Writing the lists for {relation.source.label.lower()}s", len(due)) as advance:
                for _, entries in due.groupby(starts // _ENTRIES):
                    lists.change(lease, relation, _changes(entries), self.version)
                    advance(len(entries))
            written += due["owner"].nunique()
        return written


def _moved(old: pd.DataFrame, new: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """The entries, old and new and in order of owner, of the lists that differ. With no tolerance, all do."""
    both = new.merge(old, "outer", ["owner", "target"], suffixes=("", "_stored"))
    close = (both["score"] - both["score_stored"]).abs() < tolerance
    close &= (both["too_far"] - both["too_far_stored"]).abs() <= tolerance * both["too_far"]
    moved = both[both["owner"].isin(both["owner"][~close].unique())]
    return moved.astype(dict.fromkeys(("key", "rank", "too_far"), "Int64"))


def _changes(entries: pd.DataFrame) -> lists.Changes:
    """A stored entry has a `key`, and a wanted one a `rank`."""

    def rows(chosen: pd.Series, *columns: str) -> list[list]:
        return entries.loc[chosen, [*columns, *lists.FIGURES]].to_numpy(object, na_value=None).tolist()

    stored, wanted = entries["key"].notna(), entries["rank"].notna()
    added = groupby(rows(~stored, "owner", "target"), itemgetter(0))
    return lists.Changes(
        entries["key"][~wanted].tolist(),
        rows(stored & wanted, "key"),
        [(owner, [row[1:] for row in own]) for owner, own in added],
    )
