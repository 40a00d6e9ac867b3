"""The graph as immutable arrays: all that a model ever sees."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from graphdb import metapaths
from graphdb.schema import (
    APPLIED_TO,
    COMPANY,
    CONNECTED_TO,
    DECLINED,
    JOB,
    METAPATHS,
    POSTED,
    RELATIONS,
    REQUIRES,
    SKILL,
    NodeType,
    Relation,
)
from ml.matrices import incidence

STATED = tuple(relation for relation in (*RELATIONS, DECLINED) if relation not in METAPATHS)
"""The relations that a snapshot holds. It derives the metapaths itself, so that they never leak."""


@dataclass(frozen=True, eq=False)
class Jobs:
    """The jobs being ranked, whether the snapshot has them or not."""

    table: pd.DataFrame
    rows: np.ndarray
    """[jobs]: each one's row in the snapshot, or -1."""
    skills: sparse.csr_array
    company: sparse.csr_array

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nodes are numbered by their row, in order of id. Times are days since 1970, and NaN where unknown.

    Node columns: `id`, `titles` (a list), `text`, `locations` (a list), `industry`, `day` (when a job was
    posted) and `listed` (a member is discoverable, a job open).
    Link columns: `source`, `target`, `start` and `end` (infinite for a current role).
    """

    nodes: Mapping[NodeType, pd.DataFrame]
    stated: Mapping[Relation, pd.DataFrame]
    _matrices: dict[Relation, sparse.csr_array] = field(default_factory=dict, init=False, repr=False)

    def count(self, node: NodeType) -> int:
        return len(self.nodes[node])

    def find(self, node: NodeType, ids: Sequence[str]) -> np.ndarray:
        """The rows of these ids, or -1."""
        return pd.Index(self.nodes[node]["id"]).get_indexer(ids)

    def keys(self, node: NodeType) -> np.ndarray:
        """A 64-bit hash of each id, which unlike a row stays the same as other nodes come and go."""
        return pd.util.hash_array(self.nodes[node]["id"].to_numpy(object), categorize=False)

    def link_keys(self, relation: Relation) -> np.ndarray:
        """The same for the pair of nodes that each link joins."""
        links = self.links(relation)
        sources = pd.util.hash_array(self.keys(relation.source))[links["source"]]
        return pd.util.hash_array(sources + self.keys(relation.target)[links["target"]])

    def links(self, relation: Relation) -> pd.DataFrame:
        return self._metapaths[relation] if relation in METAPATHS else self.stated[relation]

    def matrix(self, relation: Relation) -> sparse.csr_array:
        """[sources, targets], 1 where linked. Symmetric for an undirected relation."""
        if relation not in self._matrices:
            source, target = (self.links(relation)[end].to_numpy() for end in ("source", "target"))
            if relation.undirected:
                source, target = np.r_[target, source], np.r_[source, target]  # so, rows come sorted
            shape = (self.count(relation.source), self.count(relation.target))
            self._matrices[relation] = incidence(source, target, shape)
        return self._matrices[relation]

    def keeping(self, kept: Mapping[Relation, np.ndarray]) -> "Snapshot":
        """The same nodes, with only the links that each mask selects."""
        smaller = {relation: self.stated[relation][mask] for relation, mask in kept.items()}
        snapshot = replace(self, stated={**self.stated, **smaller})
        snapshot._matrices.update(
            {r: matrix for r, matrix in self._matrices.items() if r not in kept and r not in METAPATHS}
        )
        return snapshot

    def without(self, relation: Relation) -> "Snapshot":
        return self.keeping({relation: np.zeros(len(self.stated[relation]), bool)})

    def before(self, day: float) -> "Snapshot":
        """The links as they stood when `day` began. Undated ones count as older than any date."""
        stated = {}
        for relation, links in self.stated.items():
            known = links[~(links["start"] >= day)]
            stated[relation] = known.assign(end=known["end"].mask(known["end"] >= day, np.inf))
        return replace(self, stated=stated)

    def jobs(self, rows: np.ndarray) -> Jobs:
        company = self.matrix(POSTED).T.tocsr()
        return Jobs(self.nodes[JOB].iloc[rows], rows, self.matrix(REQUIRES)[rows], company[rows])

    def new_job(self, node: Mapping[str, object], skills: Sequence[str], companies: Sequence[str]) -> Jobs:
        """A job from outside, from its node columns and the ids it links to. Unknown ids are skipped."""

        def row(of: NodeType, ids: Sequence[str]) -> sparse.csr_array:
            found = self.find(of, ids)
            found = found[found >= 0]
            return incidence(np.zeros_like(found), found, (1, self.count(of)))

        return Jobs(pd.DataFrame([node]), np.array([-1]), row(SKILL, skills), row(COMPANY, companies))

    def listed(self, node: NodeType) -> np.ndarray:
        """The rows of discoverable members, or of open jobs."""
        return np.flatnonzero(self.nodes[node]["listed"])

    @cached_property
    def digests(self) -> dict[NodeType, np.ndarray]:
        """For each node, a hash of its own columns and of its links, connections aside."""
        digests = {node: hashed(table) for node, table in self.nodes.items()}
        for relation, links in self.stated.items():
            if relation != CONNECTED_TO:
                facts = links[["start", "end"]].assign(pair=self.link_keys(relation))
                hashes = hashed(facts) * np.uint64(2 * STATED.index(relation) + 1)
                np.add.at(digests[relation.source], links["source"], hashes)
                np.add.at(digests[relation.target], links["target"], hashes)
        return digests

    @cached_property
    def fingerprint(self) -> str:
        """Equal for snapshots that give the same scores."""
        parts = [*self.digests.values(), self.link_keys(CONNECTED_TO)]
        return hashlib.blake2b(b"|".join(part.tobytes() for part in parts), digest_size=16).hexdigest()

    @cached_property
    def _metapaths(self) -> dict[Relation, pd.DataFrame]:
        applications = self.stated[APPLIED_TO]
        derived = metapaths.derive(applications["source"].to_numpy(), applications["target"].to_numpy())
        return {relation: pd.DataFrame(links._asdict()) for relation, links in derived.items()}


def hashed(table: pd.DataFrame) -> np.ndarray:
    """A 64-bit hash of each row of a table of nodes or links."""
    flat = {name: table[name].map(repr) for name in ("titles", "locations") if name in table}
    return pd.util.hash_pandas_object(table.assign(**flat), index=False, categorize=False).to_numpy(copy=True)


def describe(
    id: str,
    titles: Sequence[str | None] | None = None,
    roles: Sequence[str] = (),
    body: str | None = None,
    locations: Sequence[str] | None = None,
    industry: str | None = None,
    extra: Sequence[object] = (),
    day: float | None = None,
    listed: bool = True,
) -> dict[str, object]:
    """A node's columns in a snapshot. A member's titles include those of their `roles`."""
    known = [title for title in dict.fromkeys([*(titles or ()), *sorted(roles)]) if title]
    parts = ["; ".join(known), body, industry, *extra]
    return {
        "id": id,
        "titles": known,
        "text": "\n".join(str(part) for part in parts if part not in (None, "")),
        "locations": list(locations or ()),
        "industry": (industry or "").casefold(),
        "day": np.nan if day is None else float(day),
        "listed": listed,
    }
