"""A Hugging Face model and its tokenizer, run on batches of text."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import torch

from graphdb.errors import NearhireError
from graphdb.progress import step
from ml.neural.device import has_bfloat16, in_pieces_if_need_be, mixed_precision

Kind = Literal["mean", "tokens"]

_BATCH_TOKENS = {"cpu": 4096, "cuda": 65_536}
_CHARACTERS_PER_TOKEN = 20
"""Generous, so that cutting a long text before tokenising it changes nothing."""
_tokenizing = threading.Lock()  # a fast tokenizer fails if two threads use it at once


@dataclass(frozen=True, eq=False)
class Tokenizer:
    loaded: Any
    max_tokens: int

    def ids(self, texts: list[str]) -> list[tuple[list[int], list[int]]]:
        """Each text's tokens, and which of them are special.

        Most words give a token or more, so the rest of a text is read only if its first words fall short.
        """
        starts = [" ".join(text.split(" ", self._limit)[: self._limit]) for text in texts]
        found = self._call(starts, "input_ids")
        short = [
            row for row, own in enumerate(found) if len(own[0]) < self._limit and starts[row] != texts[row]
        ]
        for row in short:
            (found[row],) = self._call([texts[row]], "input_ids")
        return found

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each token lies, without the special ones."""
        (found,) = self._call([text], "offset_mapping", return_offsets_mapping=True)
        return [span for span, special in zip(*found, strict=True) if not special]

    @property
    def _limit(self) -> int:
        return min(self.max_tokens, self.loaded.model_max_length)

    def _call(self, texts: list[str], wanted: str, **options: bool) -> list[tuple[list, list[int]]]:
        with _tokenizing:
            encoded = self.loaded(
                [text[: self.max_tokens * _CHARACTERS_PER_TOKEN] for text in texts],
                truncation=True,
                max_length=self._limit,
                return_special_tokens_mask=True,
                return_attention_mask=False,
                return_token_type_ids=False,
                **options,
            )
        return list(zip(encoded[wanted], encoded["special_tokens_mask"], strict=True))


@dataclass(frozen=True, eq=False)
class Transformer:
    tokenizer: Tokenizer
    loaded: Any
    device: torch.device

    def encode(
        self, texts: list[str], kind: Kind, advance: Callable[[int], None] = lambda _: None
    ) -> list[np.ndarray]:
        """For each text, float16 [width] of its tokens' mean, or [tokens, width] without the special ones.

        Texts of equal token count go together, so that no work is spent on padding.
        """
        ids, special = zip(*self.tokenizer.ids(texts), strict=True)
        lengths, values = np.array([len(row) for row in ids]), {}
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            batches = min(len(alike), -(-len(alike) * length // _BATCH_TOKENS[self.device.type]))
            for batch in np.array_split(alike, batches):
                tokens = np.array([ids[row] for row in batch])
                found = in_pieces_if_need_be(partial(self._forward, kind), tokens)
                for row, own in zip(batch, found, strict=True):
                    values[row] = own if kind == "mean" else own[np.equal(special[row], 0)]
                advance(len(batch))
        return [values[row] for row in range(len(texts))]

    @torch.inference_mode()
    def _forward(self, kind: Kind, ids: np.ndarray) -> np.ndarray:
        with mixed_precision(self.device):
            states = self._model(input_ids=torch.from_numpy(ids).to(self.device)).last_hidden_state.float()
        return (states.mean(dim=1) if kind == "mean" else states).half().cpu().numpy()

    @cached_property
    def _model(self) -> Any:
        """Fitted to the hardware of the process that runs it."""
        model = self.loaded.to(self.device).eval()
        if has_bfloat16(self.device):
            for layer in model.modules():
                if isinstance(layer, torch.nn.Linear):
                    layer.bfloat16()  # or every batch would cast the weights again
            if self.device.type == "cpu":
                model.set_attn_implementation("eager")  # on short texts, plain products beat the fused kernel
        return model


def load(name: str, part: Literal["AutoTokenizer", "AutoModel"], **options: bool) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    pretrained = getattr(transformers, part).from_pretrained
    try:
        try:
            return pretrained(name, local_files_only=True, **options)  # the same weights as last time
        except Exception:
            with step(f"Downloading {name}"):
                return pretrained(name, **options)
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise NearhireError(
            f"Cannot load the text encoder '{name}'. Check the name and the network, or set "
            f"a local folder under [matching.text] in settings.toml. ({cause})"
        ) from error
