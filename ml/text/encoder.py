"""A Hugging Face encoder. The model is loaded only if some text is not in the cache."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from graphdb.disk import DiskFull
from graphdb.errors import NearhireError
from graphdb.progress import step
from ml.text.cache import TextCache

_BATCH_TOKENS = 2048
_CHUNK_TEXTS = 8192
_CHARACTERS_PER_TOKEN = 20
"""Generous, so that cutting a long text before tokenising it changes nothing."""


class Encoder:
    def __init__(self, name: str, max_tokens: int, cache: TextCache, device: torch.device) -> None:
        self._name, self._max_tokens, self._cache, self._device = name, max_tokens, cache, device
        self._tokenizing = threading.Lock()  # a fast tokenizer fails if two threads use it at once

    @cached_property
    def width(self) -> int:
        return len(self._fetch("mean", ["width"])[0])

    def means(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width]: the mean of each text's token vectors, and zeros for an empty text."""
        means = np.zeros((len(texts), self.width), np.float32)
        if filled := [row for row, text in enumerate(texts) if text]:
            means[filled] = self._fetch("mean", [texts[row] for row in filled])
        return means

    def tokens(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, float16 [tokens, width], without the model's special tokens."""
        return [values.reshape(-1, self.width) for values in self._fetch("tokens", texts)]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each row of `tokens` lies."""
        encoded = self._tokenize([text], return_offsets_mapping=True)
        places = zip(encoded["offset_mapping"][0], encoded["special_tokens_mask"][0], strict=True)
        return [span for span, special in places if not special]

    def warm_up(self) -> None:
        """Load the model now, rather than for the first new text."""
        list(self._run(["text"]))

    def _fetch(self, kind: str, texts: Sequence[str], mend: bool = True) -> list[np.ndarray]:
        """A damaged cache is thrown away and filled again."""

        def encode(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
            for text, states, special in self._run(missing):
                yield text, states.mean(axis=0) if kind == "mean" else states[~special]

        file = self._cache._file
        try:
            return self._cache.fetch(f"{self._name} {self._max_tokens} {kind}", texts, encode)
        except sqlite3.DatabaseError as error:
            fault = getattr(error, "sqlite_errorname", "")
            if mend and fault.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                file.unlink(missing_ok=True)
                return self._fetch(kind, texts, mend=False)
            if fault in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):  # the second is how a quota shows
                raise DiskFull(file) from error
            raise NearhireError(f"Cannot use the text cache {file}: {error}. It may be deleted.") from error

    def _run(self, texts: list[str]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Texts of equal token count go together, so that no work is spent on padding."""
        with step("Encoding text", len(texts)) as advance:
            for start in range(0, len(texts), _CHUNK_TEXTS):
                chunk = texts[start : start + _CHUNK_TEXTS]
                encoded = self._tokenize(chunk)
                ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
                lengths = np.array([len(row) for row in ids])
                for length in np.unique(lengths):
                    alike = np.flatnonzero(lengths == length)
                    for batch in np.array_split(alike, -(-len(alike) * length // _BATCH_TOKENS)):
                        states = self._forward([ids[row] for row in batch])
                        for row, state in zip(batch, states, strict=True):
                            yield chunk[row], state, np.array(special[row], bool)
                        advance(len(batch))

    @torch.inference_mode()
    def _forward(self, ids: list[list[int]]) -> np.ndarray:
        output = self._model(input_ids=torch.tensor(ids, device=self._device))
        return output.last_hidden_state.float().cpu().numpy()

    def _tokenize(self, texts: list[str], **options: bool) -> Any:
        with self._tokenizing:
            return self._tokenizer(
                [text[: self._max_tokens * _CHARACTERS_PER_TOKEN] for text in texts],
                truncation=True,
                max_length=min(self._max_tokens, self._tokenizer.model_max_length),
                return_special_tokens_mask=True,
                return_attention_mask=False,
                return_token_type_ids=False,
                **options,
            )

    @cached_property
    def _tokenizer(self) -> Any:
        return self._load("AutoTokenizer")

    @cached_property
    def _model(self) -> Any:
        return self._load("AutoModel", use_safetensors=True).to(self._device).eval()

    def _load(self, kind: str, **options: bool) -> Any:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        load = getattr(transformers, kind).from_pretrained
        try:
            try:
                return load(self._name, local_files_only=True, **options)  # the same weights as last time
            except Exception:
                with step(f"Downloading {self._name}"):
                    return load(self._name, **options)
        except Exception as error:  # the hub, the tokenizers and safetensors each have their own
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise NearhireError(
                f"Cannot load the text encoder '{self._name}'. Check the name and the network, or set "
                f"a local folder under [matching.text] in settings.toml. ({cause})"
            ) from error
