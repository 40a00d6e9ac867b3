"""The EMB models' text encoders. The multilingual one takes the place of the paper's translation step."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from graphdb.progress import step
from graphdb.schema import JOB, MEMBER
from ml.recommenders.options import EmbOptions
from ml.recommenders.study import CannotRun, Study

Encode = Callable[[Sequence[str]], np.ndarray]
"""From texts to [texts, size], with zeros for one that it cannot read."""

_WORD = re.compile(r"\w[\w+#]*")
_TRAINING = {"window": 10, "min_count": 1, "workers": 1}
"""More workers would make the result depend on their timing."""


def encoder(study: Study, options: EmbOptions) -> Encode:
    if options.file:
        return study.once(_from_file, options.file)
    match options.encoder:
        case "multilingual":
            return study.material.corpus.encoder.means
        case "bert":
            return study.material.texts.encoder.means
    return study.once(_word2vec if options.encoder == "word2vec" else _doc2vec, options.size)


def _from_file(_: Study, file: Path) -> Encode:
    """Only word2vec's own formats are read. gensim's is a pickle, which could run code."""
    read = _gensim().KeyedVectors.load_word2vec_format
    try:
        with step("Reading the word vectors"):
            vectors = read(
                file.expanduser().resolve(), binary=".bin" in file.suffixes, unicode_errors="ignore"
            )
    except (OSError, ValueError, EOFError) as error:
        raise CannotRun(f"Cannot read {file} as vectors in word2vec's text or binary format.") from error
    return _word_means(vectors)


def _word2vec(study: Study, size: int) -> Encode:
    documents = [_words(text) for text in _distinct(study, "text")]
    with step("Training word2vec"):
        model = _gensim().Word2Vec(documents, vector_size=size, sg=1, epochs=10, seed=study.seed, **_TRAINING)
    return _word_means(model.wv)


def _doc2vec(study: Study, size: int) -> Encode:
    """Each text, title and industry is a document. Only a text from outside the graph is inferred."""
    models, texts = _gensim(), _distinct(study, "text", "titles", "industry")
    rows = {text: row for row, text in enumerate(texts)}
    documents = [models.doc2vec.TaggedDocument(_words(text), [row]) for text, row in rows.items()]
    with step("Training doc2vec"):
        model = models.Doc2Vec(documents, vector_size=size, dm=0, epochs=40, seed=study.seed, **_TRAINING)

    def vector(text: str) -> np.ndarray:
        if text in rows:
            return model.dv[rows[text]]
        known = [word for word in _words(text) if word in model.wv]
        return model.infer_vector(known) if known else np.zeros(size)

    return _one_by_one(vector, size)


def _word_means(vectors: Any) -> Encode:
    """Case is ignored. Of words that differ only in it, the commonest counts, and a file has it first."""
    rows = {word.lower(): row for word, row in reversed(vectors.key_to_index.items())}

    def vector(text: str) -> np.ndarray:
        known = [rows[word] for word in _words(text) if word in rows]
        return vectors.vectors[known].sum(axis=0) / max(1, len(known))

    return _one_by_one(vector, vectors.vector_size)


def _one_by_one(vector: Callable[[str], np.ndarray], size: int) -> Encode:
    return lambda texts: np.array([vector(text) for text in texts], np.float32).reshape(len(texts), size)


def _distinct(study: Study, *columns: str) -> list[str]:
    cells = (study.snapshot.nodes[node][column].explode() for node in (MEMBER, JOB) for column in columns)
    if not (texts := [text for some in cells for text in some.dropna() if _WORD.search(text)]):
        raise CannotRun("It learns from the words of members and jobs, and they have none.")
    return list(dict.fromkeys(texts))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _gensim() -> ModuleType:
    try:
        import gensim.models
    except ImportError as error:
        raise CannotRun("word2vec and doc2vec need gensim. Install the extra `nearhire[gensim]`.") from error
    return gensim.models
