"""How much of a graph has changed since a model was trained, from a sample that is kept with the model."""

import numpy as np

from graphdb.schema import APPLIED_TO, CONNECTED_TO, JOB, MEMBER
from ml.snapshot import Snapshot, hashed

Sketch = dict[str, list[int]]
"""For each kind of record, the smallest hashes. Two graphs thus sample the same records."""

_SAMPLE = 1024
_FEW = 100
"""A change among fewer records counts as a share of this many, so that one edit is never a large share."""


def sketch(snapshot: Snapshot) -> Sketch:
    records = {
        "members and jobs": np.concatenate([hashed(snapshot.nodes[node]) for node in (MEMBER, JOB)]),
        "applications": snapshot.link_keys(APPLIED_TO),
        "connections": snapshot.link_keys(CONNECTED_TO),
    }
    return {kind: np.sort(hashes)[:_SAMPLE].tolist() for kind, hashes in records.items()}


def changed_shares(then: Sketch, now: Sketch) -> dict[str, float]:
    """Of each kind, the share that was added, edited or removed."""
    return {kind: _changed_share(then[kind], now[kind]) for kind in then}


def _changed_share(then: list[int], now: list[int]) -> float:
    limit = min((hashes[-1] for hashes in (then, now) if len(hashes) == _SAMPLE), default=2**64)
    old, new = ({value for value in hashes if value <= limit} for hashes in (then, now))
    return max(len(old - new), len(new - old)) / max(len(old), len(new), _FEW)
