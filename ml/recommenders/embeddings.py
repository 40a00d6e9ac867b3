"""The second paper's models: the cosine of two text vectors, one of which may stand for a history.

Its "user" is the job, and its "item" the member.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from graphdb.schema import APPLIED_TO, JOB, MEMBER, NodeType
from ml.episodes import is_dated
from ml.matrices import flipped, incidence, take, unit_rows
from ml.recommenders.encoders import Encode, encoder
from ml.recommenders.options import EmbOptions
from ml.recommenders.protocol import Products, Recommender
from ml.recommenders.study import CannotRun, Study

_COLUMNS = {
    "titles": {"titles": 1.0},
    "full": {"text": 1.0},
    "titles+industry": {"titles": 1.0, "industry": 0.5},
}
"""The vectors that are laid end to end, with their lengths. Industry makes a fifth of the cosine."""


def emb(study: Study, options: EmbOptions) -> Recommender:
    vectors = _Vectors(study, options, MEMBER, JOB)
    members = vectors.of(study.snapshot.nodes[MEMBER])
    return lambda pool: Products(pool, members, vectors.of(pool.jobs.table))


def emb_uh(study: Study, options: EmbOptions, latest: bool = False) -> Recommender:
    applicants = flipped(_history(study, "target" if latest else None))
    members = _Vectors(study, options, MEMBER).of(study.snapshot.nodes[MEMBER])
    return lambda pool: Products(pool, members, unit_rows(take(applicants, pool.jobs.rows) @ members))


def emb_ih(study: Study, options: EmbOptions, latest: bool = False) -> Recommender:
    applied, vectors = _history(study, "source" if latest else None), _Vectors(study, options, JOB)
    members = unit_rows(applied @ vectors.of(study.snapshot.nodes[JOB]))
    return lambda pool: Products(pool, members, vectors.of(pool.jobs.table))


emb_uhl = partial(emb_uh, latest=True)
emb_ihl = partial(emb_ih, latest=True)


def _history(study: Study, latest_of: str | None) -> sparse.csr_array:
    """[members, jobs]: every application, or the last of each `source` (member) or `target` (job)."""
    study.require_applications()
    links = study.snapshot.links(APPLIED_TO)
    if latest_of:
        if not is_dated(study.snapshot):
            raise CannotRun("It takes the latest application, and most have no date.")
        links = links.sort_values("start", na_position="first", kind="stable")
        links = links.drop_duplicates(latest_of, keep="last")
    return incidence(links["source"], links["target"], study.snapshot.matrix(APPLIED_TO).shape)


class _Vectors:
    def __init__(self, study: Study, options: EmbOptions, *nodes: NodeType) -> None:
        self._columns = _COLUMNS[options.text]
        for column in self._columns:
            study.require(column, *nodes)
        self._encode = encoder(study, options)

    def of(self, table: pd.DataFrame) -> np.ndarray:
        """[nodes, size], at unit length."""
        parts = [length * _means(table[column], self._encode) for column, length in self._columns.items()]
        return unit_rows(np.hstack(parts))


def _means(cells: Iterable[str | Sequence[str]], encode: Encode) -> np.ndarray:
    """A cell is a text or a list of titles. Each distinct text is encoded once."""
    texts = [[cell] if isinstance(cell, str) else cell for cell in cells]
    codes, distinct = pd.factorize(np.array(list(chain.from_iterable(texts)), object))
    owners = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    return unit_rows(
        incidence(owners, codes, (len(texts), len(distinct))) @ unit_rows(encode(list(distinct)))
    )
