"""Texts as vectors, through the cache. The model is loaded only if some text is not in it."""

from collections.abc import Generator, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import torch

from graphdb.progress import step
from ml.text.cache import Take, TextCache
from ml.text.transformer import Kind, Tokenizer, Transformer, load

if TYPE_CHECKING:
    from ml.cluster.workers import Cluster

_CHUNK_TEXTS = 8192
_TITLE = "Encoding text"


class Encoder:
    def __init__(
        self,
        name: str,
        max_tokens: int,
        cache: TextCache,
        device: torch.device,
        cluster: "Cluster | None" = None,
    ) -> None:
        self._name, self._max_tokens, self._cache, self._device = name, max_tokens, cache, device
        self._cluster = cluster

    @cached_property
    def width(self) -> int:
        found: dict[str, np.ndarray] = {}
        self._fetch("mean", ["width"], found.__setitem__)
        return len(found["width"])

    def means(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width]: the mean of each text's token vectors, and zeros for an empty text."""
        means, rows = np.zeros((len(texts), self.width), np.float32), dict[str, int]()
        firsts = np.array([rows.setdefault(text, row) for row, text in enumerate(texts)], int)
        self._fetch("mean", filter(None, rows), lambda text, values: np.copyto(means[rows[text]], values))
        repeats = np.flatnonzero(firsts != np.arange(len(texts)))
        for start in range(0, len(repeats), _CHUNK_TEXTS):
            chunk = repeats[start : start + _CHUNK_TEXTS]
            means[chunk] = means[firsts[chunk]]
        return means

    def tokens(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, float16 [tokens, width], without the model's special tokens."""
        found: dict[str, np.ndarray] = {}
        self._fetch("tokens", texts, found.__setitem__)
        return [found[text].reshape(-1, self.width) for text in texts]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each row of `tokens` lies."""
        return self._tokenizer.spans(text)

    def warm_up(self) -> None:
        """Load the model now, rather than for the first new text."""
        self._transformer.encode(["text"], "mean")

    def _fetch(self, kind: Kind, texts: Iterable[str], take: Take) -> None:
        self._cache.fetch(f"{self._name} {self._max_tokens} {kind}", texts, partial(self._encode, kind), take)

    def _encode(self, kind: Kind, texts: list[str]) -> Generator[list[np.ndarray], None, None]:
        if self._cluster:
            work = partial(Transformer.encode, kind=kind)
            yield from self._cluster.map(
                work, self._transformer, lambda rows: [texts[row] for row in rows], len(texts), _TITLE
            )
            return
        with step(_TITLE, len(texts)) as advance:
            for start in range(0, len(texts), _CHUNK_TEXTS):
                yield self._transformer.encode(texts[start : start + _CHUNK_TEXTS], kind, advance)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(load(self._name, "AutoTokenizer"), self._max_tokens)

    @cached_property
    def _transformer(self) -> Transformer:
        return Transformer(self._tokenizer, load(self._name, "AutoModel", use_safetensors=True), self._device)
