"""Writing to Neo4j those embeddings and lists that differ from what it holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from graphdb import embeddings, lists
from graphdb.bulk.columns import places
from graphdb.connection import Graph
from graphdb.lease import Lease
from graphdb.progress import step
from graphdb.schema import ID_COLUMNS, STORED_LISTS, NodeType, Relation
from ml.matcher import COLUMNS
from ml.matrices import drifted

_ENTRIES = 10_000
"""In one transaction, rounded up to whole lists."""
_OWNERS = 10_000
"""Lists that are compared at a time."""
_VECTORS = 100_000
"""In one transaction, so that up to this many nodes of a type change from one model to the next at once."""
_ENTRY = {"key": np.int64, "owner": np.int64, "target": np.int64, "score": float, "too_far": np.int64}


@dataclass(frozen=True, eq=False)
class Stored:
    """What the graph holds of one model's results, and so where to start from in writing them."""

    version: str
    ids: Mapping[NodeType, list[str]]
    keys: dict[NodeType, pd.Series]
    """Of every stored node, by id."""
    vectors: dict[NodeType, list[tuple[np.ndarray, np.ndarray]]]
    """Pages of keys, with their embeddings."""
    entries: dict[Relation, pd.DataFrame]

    @staticmethod
    def read(graph: Graph, ids: Mapping[NodeType, list[str]], version: str) -> "Stored":
        stored = Stored(version, ids, {}, {node: [] for node in ids}, {})
        for node in ids:
            keys = [pd.Series(index=pd.Index([], "str"), dtype=np.int64)]
            for page in embeddings.stored(graph, node, version):
                keys.append(pd.Series(page["keys"], pd.Index(page["ids"], "str"), np.int64))
                if page["embedded"]:
                    stored.vectors[node].append((np.array(page["embedded"]), np.array(page["vectors"], "f4")))
            stored.keys[node] = pd.concat(keys)
        for relation in STORED_LISTS:
            pages = (
                pd.DataFrame({name: np.array(page[name], kind) for name, kind in _ENTRY.items()})
                for page in lists.every(graph, relation, version)
            )
            none = pd.DataFrame(columns=list(_ENTRY)).astype(_ENTRY)
            stored.entries[relation] = pd.concat([none, *pages], ignore_index=True)
        return stored

    def write_embeddings(self, lease: Lease, new: Mapping[NodeType, np.ndarray], tolerance: float) -> int:
        """Returns how many were written."""
        written = 0
        with step("Writing the embeddings", sum(map(len, new.values()))) as advance:
            for node, vectors in new.items():
                due = self._due(node, vectors, tolerance)
                embeddings.drop_index_unless(lease.graph, node, vectors.shape[1])
                for start in range(0, len(due), _VECTORS):
                    batch = due[start : start + _VECTORS]
                    ids = [self.ids[node][row] for row in batch.tolist()]
                    embeddings.write(lease, node, ids, vectors[batch], self.version)
                    advance(len(batch))
                embeddings.create_index(lease.graph, node, vectors.shape[1])
                advance(len(vectors) - len(due))
                written += len(due)
        return written

    def write_lists(self, lease: Lease, new: Mapping[NodeType, pd.DataFrame], tolerance: float) -> int:
        """`new` has `COLUMNS` for each side that has lists. Returns how many were written, or removed."""
        written = 0
        for relation in STORED_LISTS:
            frame = new.get(relation.source, pd.DataFrame(columns=COLUMNS))
            with step(f"Writing the lists for {relation.source.label.lower()}s", len(frame)) as advance:
                for old, wanted in self._side_by_side(relation, frame):
                    due = _moved(old, wanted, tolerance)
                    starts = np.searchsorted(due["owner"], due["owner"])
                    for _, entries in due.groupby(starts // _ENTRIES):
                        lists.change(lease, relation, _changes(entries), self.version)
                    written += due["owner"].nunique()
                    advance(len(wanted))
        return written

    def _keys_of(self, node: NodeType, ids: pd.Series | list[str]) -> np.ndarray:
        """-1 for a node that is not stored."""
        return np.append(self.keys[node], -1)[places(ids, self.keys[node].index)]

    def _due(self, node: NodeType, vectors: np.ndarray, tolerance: float) -> np.ndarray:
        """The rows of `vectors` that are not stored, or have moved."""
        keys = self._keys_of(node, self.ids[node])
        rows = np.flatnonzero(keys >= 0)
        known, due = pd.Index(keys[rows]), np.ones(len(rows), bool)
        for embedded, old in self.vectors[node]:
            found = known.get_indexer(embedded)
            found, old = found[found >= 0], old[found >= 0]
            due[found] = drifted(old, vectors[rows[found]], tolerance)
        return rows[due]

    def _side_by_side(
        self, relation: Relation, new: pd.DataFrame
    ) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """The stored and the new entries of a few owners at a time, both by the keys of their nodes."""
        old, (owner, target) = self.entries[relation], ID_COLUMNS[relation.source]
        new = new[lists.FIGURES].assign(
            owner=self._keys_of(relation.source, new[owner]),
            target=self._keys_of(relation.target, new[target]),
        )
        firsts = np.sort(self.keys[relation.source])[::_OWNERS]
        stored, wanted = (side.groupby(np.digitize(side["owner"], firsts)).indices for side in (old, new))
        for part in sorted({*stored, *wanted}):
            yield old.take(stored.get(part, [])), new.take(wanted.get(part, []))


def _moved(old: pd.DataFrame, new: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """The entries, old and new and in order of owner, of the lists that differ. With no tolerance, all do."""
    both = new.merge(old, "outer", ["owner", "target"], suffixes=("", "_stored"))
    close = (both["score"] - both["score_stored"]).abs() < tolerance
    close &= (both["too_far"] - both["too_far_stored"]).abs() <= tolerance * both["too_far"]
    moved = both[both["owner"].isin(both["owner"][~close].unique())]
    return moved.astype(dict.fromkeys(("key", "rank", "too_far"), "Int64"))


def _changes(entries: pd.DataFrame) -> lists.Changes:
    """A stored entry has a `key`, and a wanted one a `rank`."""

    def rows(chosen: pd.Series, first: str) -> list[list]:
        return entries.loc[chosen, [first, *lists.FIGURES]].to_numpy(object, na_value=None).tolist()

    stored, wanted = entries["key"].notna(), entries["rank"].notna()
    added = rows(~stored, "target")
    owners, starts = np.unique(entries["owner"][~stored], return_index=True)
    own = (added[start:end] for start, end in pairwise([*starts.tolist(), len(added)]))
    return lists.Changes(
        entries["key"][~wanted].tolist(),
        rows(stored & wanted, "key"),
        list(zip(owners.tolist(), own, strict=True)),
    )
