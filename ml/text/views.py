"""Members' and jobs' text in three views, each with unit rows, so that a dot product is a cosine."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from graphdb.schema import JOB, MEMBER
from ml.matrices import Matrix, incidence, rarity, scale_columns, unit_rows
from ml.snapshot import Jobs, Snapshot
from ml.text.encoder import Encoder

_FEATURES = 2**18
_HEADLINE_WORDS = 20
_counter = {"n_features": _FEATURES, "norm": None, "alternate_sign": False, "dtype": np.float32}
_LETTERS = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), strip_accents="unicode", **_counter)
_WORDS = HashingVectorizer(token_pattern=r"\w[\w+#]*", strip_accents="unicode", **_counter)

Views = dict[str, Matrix]
"""`title`: sentence vectors of the titles. `spelling`: their character n-grams. `text`: all the words."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """The views of one snapshot's nodes. They depend on no link, so every split of it shares them."""

    snapshot: Snapshot
    encoder: Encoder

    @property
    def members(self) -> Views:
        return self._fitted[0]

    @property
    def jobs(self) -> Views:
        return self._fitted[1]

    def of(self, jobs: Jobs) -> Views:
        if (jobs.rows >= 0).all():
            return {name: view[jobs.rows] for name, view in self.jobs.items()}
        return _weighed(self._count(jobs.table), self._fitted[2])

    @cached_property
    def _fitted(self) -> tuple[Views, Views, dict[str, np.ndarray]]:
        members, jobs = (self._count(self.snapshot.nodes[node]) for node in (MEMBER, JOB))
        weights = {}
        for name in ("spelling", "text"):
            both = sparse.vstack([members[name], jobs[name]], format="csr")
            holders = np.bincount(both.indices, minlength=_FEATURES)
            weights[name] = rarity(holders, int(np.count_nonzero(np.diff(both.indptr))))
        return _weighed(members, weights), _weighed(jobs, weights), weights

    def _count(self, table: pd.DataFrame) -> Views:
        """A node with no title is represented by the first words of its text."""
        titles = [
            own or ([" ".join(text.split()[:_HEADLINE_WORDS])] if text else [])
            for own, text in zip(table["titles"], table["text"], strict=True)
        ]
        codes, distinct = pd.factorize(np.array(list(chain.from_iterable(titles)), object))
        owners = np.repeat(np.arange(len(table)), [len(own) for own in titles])
        held = incidence(owners, codes, (len(table), len(distinct)))
        text_codes, texts = pd.factorize(table["text"])
        return {
            "title": held @ unit_rows(self.encoder.means(list(distinct))),
            "spelling": held @ _counts(_LETTERS, list(distinct)),
            "text": _counts(_WORDS, list(texts))[text_codes],
        }


def _counts(vectorizer: HashingVectorizer, texts: list[str]) -> sparse.csr_array:
    """No feature reaches across a space, so each distinct word is looked at once."""
    words = pyarrow.compute.ascii_split_whitespace(pyarrow.array(texts, pyarrow.large_string()))
    coded = words.flatten().dictionary_encode()
    held = (np.ones(len(coded), np.float32), coded.indices.to_numpy(), words.offsets.to_numpy())
    features = vectorizer.transform([*coded.dictionary.to_pylist(), ""])  # it refuses an empty list
    return sparse.csr_array(held, (len(texts), features.shape[0])) @ sparse.csr_array(features)


def _weighed(counts: Views, weights: dict[str, np.ndarray]) -> Views:
    """Sublinear TF-IDF for the views that have weights."""
    views = dict(counts)
    for name, weight in weights.items():
        views[name] = scale_columns(sparse.csr_array(counts[name]).log1p(), weight)
    return {name: unit_rows(view) for name, view in views.items()}
