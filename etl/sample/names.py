"""Invented names. They depend on the random stream alone, so a name says nothing about its bearer."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator

from etl.sample.draws import shuffled
from etl.sample.vocabulary import NAMES


def people(rng: Generator, count: int) -> pd.DataFrame:
    """`name` and `handle`, for an address. Names repeat only once all have been used."""
    names, weights = zip(
        *(
            (f"{given} {family}", 60 if first is second else 1)
            for first, second in product(NAMES["people"], repeat=2)
            for given, family in product(first["given"], second["family"])
        ),
        strict=True,
    )
    handles = [re.sub("[^a-z ]", "", unicodedata.normalize("NFKD", name.lower())) for name in names]
    chosen = rng.permutation(np.resize(shuffled(rng, np.array(weights), 1), count))
    book = pd.DataFrame({"name": names, "handle": [handle.replace(" ", ".") for handle in handles]})
    return book.take(chosen).reset_index(drop=True)


def organisations(rng: Generator, kinds: Sequence[str], count: int) -> np.ndarray:
    """`count` distinct names, each a stem and one of `kinds`."""
    stems = [head + tail for head, tail in product(NAMES["heads"], NAMES["tails"]) if head[-1] != tail[0]]
    names = np.array([f"{stem} {kind}" for stem, kind in product(stems, kinds)], dtype=object)
    return rng.choice(names, count, replace=False)
