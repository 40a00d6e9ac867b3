"""A snapshot with its text encoded: what training and matching both start from."""

from pathlib import Path

import torch

from graphdb.schema import CONNECTED_TO
from ml.config import MatchingConfig
from ml.neural.texts import Texts
from ml.snapshot import Snapshot
from ml.text.cache import TextCache
from ml.text.encoder import Encoder
from ml.text.views import Corpus


class Material:
    """Text is encoded on first use, through the cache file."""

    def __init__(self, snapshot: Snapshot, config: MatchingConfig, cache: Path, device: torch.device) -> None:
        if not config.network:
            snapshot = snapshot.without(CONNECTED_TO)
        self.snapshot, self.config, self.device = snapshot, config, device
        titles, tokens = (
            Encoder(name, config.text.max_tokens, TextCache(cache), device)
            for name in (config.text.title_encoder, config.text.token_encoder)
        )
        self.corpus = Corpus(snapshot, titles)
        self.texts = Texts(snapshot, tokens, cache.parent)
