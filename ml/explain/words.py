"""The words of a profile that the job's skills attend to."""

import re
from dataclasses import dataclass

import numpy as np

from graphdb.schema import MEMBER
from ml.neural.scoring import NetworkScorer


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    weight: float
    """Its share of the attention."""


def attended_words(networks: NetworkScorer, member: int) -> list[Word]:
    """The words of the member's text that CSAGNN read for the first job, heaviest first."""
    scene = networks.scene
    text = scene.snapshot.nodes[MEMBER]["text"][member]
    if not scene.profiles.lengths[member]:
        return []
    weights = networks.csagnn.token_weights(scene, networks.side, 0, member)
    starts = np.array([start for start, _ in scene.texts.encoder.spans(text)[: len(weights)]])
    words = [
        Word(word[0], *word.span(), float(weights[(starts >= word.start()) & (starts < word.end())].sum()))
        for word in re.finditer(r"\w[\w+#]*", text)
        if word.start() <= starts[-1]
    ]
    return sorted(words, key=lambda word: -word.weight)
