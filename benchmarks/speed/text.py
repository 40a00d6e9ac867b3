"""Encoding distinct real texts, beside sentence-transformers with its defaults and the same model."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.speed.harness import Row, apart, clock
from ml.config import TextConfig

_CONFIG = TextConfig()


def rows(stage):
    """Each encoder reads what it reads in the product, the model is loaded beforehand, and no cache helps."""
    jobs = pd.read_csv(stage.texts / "jobs.csv", dtype=str)
    for work, name, column in (
        ("Encoding titles", _CONFIG.title_encoder, "title"),
        ("Encoding descriptions", _CONFIG.token_encoder, "description"),
    ):
        texts = jobs[column].dropna().unique().tolist()
        mine, theirs = (apart(contender, name, texts, stage.device) for contender in (ours, plain))
        one, other = (result.facts.pop("vectors") for result in (mine, theirs))
        cosines = (one * other).sum(axis=1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)
        mine.facts = {"texts": len(texts), "lowest cosine to the baseline": float(cosines.min())}
        yield Row(work, "sentence-transformers", 2, mine, theirs)


def ours(name, texts, device):
    from ml.neural.device import choose
    from ml.text.cache import TextCache
    from ml.text.encoder import Encoder

    with TemporaryDirectory() as folder:
        encoder = Encoder(name, _CONFIG.max_tokens, TextCache(Path(folder, "text.sqlite")), choose(device))
        encoder.means(["warm"])
        with clock() as result:
            result.facts["vectors"] = encoder.means(texts)
    return result


def plain(name, texts, device):
    from sentence_transformers import SentenceTransformer

    from ml.neural.device import choose

    model = SentenceTransformer(name, device=str(choose(device)))
    model.max_seq_length = _CONFIG.max_tokens
    model.encode(["warm"])
    with clock() as result:
        result.facts["vectors"] = model.encode(texts)
    return result
