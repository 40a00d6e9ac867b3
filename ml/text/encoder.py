"""A Hugging Face encoder. The model is loaded only if some text is not in the cache."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import torch

from graphdb.errors import NearhireError
from graphdb.progress import step
from ml.neural.device import in_pieces_if_need_be, mixed_precision
from ml.text.cache import TextCache

Kind = Literal["mean", "tokens"]

_BATCH_TOKENS = {"cpu": 2048, "cuda": 65_536}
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
        list(self._encode("mean", ["text"]))

    def _fetch(self, kind: Kind, texts: Sequence[str]) -> list[np.ndarray]:
        return self._cache.fetch(
            f"{self._name} {self._max_tokens} {kind}", texts, partial(self._encode, kind)
        )

    def _encode(self, kind: Kind, texts: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        """Texts of equal token count go together, so that no work is spent on padding."""
        with step("Encoding text", len(texts)) as advance:
            for start in range(0, len(texts), _CHUNK_TEXTS):
                chunk = texts[start : start + _CHUNK_TEXTS]
                encoded = self._tokenize(chunk)
                ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
                lengths = np.array([len(row) for row in ids])
                for length in np.unique(lengths):
                    alike = np.flatnonzero(lengths == length)
                    for batch in np.array_split(
                        alike, -(-len(alike) * length // _BATCH_TOKENS[self._device.type])
                    ):
                        tokens = np.array([ids[row] for row in batch])
                        found = in_pieces_if_need_be(partial(self._forward, kind), tokens)
                        for row, own in zip(batch, found, strict=True):
                            yield chunk[row], own if kind == "mean" else own[np.equal(special[row], 0)]
                        advance(len(batch))

    @torch.inference_mode()
    def _forward(self, kind: Kind, ids: np.ndarray) -> np.ndarray:
        """float16 [texts, width] of means, or [texts, tokens, width]."""
        with mixed_precision(self._device):
            states = self._model(input_ids=torch.from_numpy(ids).to(self._device)).last_hidden_state.float()
        return (states.mean(dim=1) if kind == "mean" else states).half().cpu().numpy()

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
