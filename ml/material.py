"""A snapshot with its text encoded: what training and matching both start from."""

from pathlib import Path
from typing import TYPE_CHECKING

import torch

from graphdb.schema import CONNECTED_TO
from ml.config import CsagnnConfig, MatchingConfig
from ml.neural.texts import Texts
from ml.neural.whin import Whin
from ml.snapshot import Snapshot
from ml.text.cache import TextCache
from ml.text.encoder import Encoder
from ml.text.views import Corpus

if TYPE_CHECKING:
    from ml.cluster.workers import Cluster


class Material:
    """Text is encoded on first use, through the cache file. A `cluster` does the heavy work."""

    def __init__(
        self,
        snapshot: Snapshot,
        config: MatchingConfig,
        cache: Path,
        device: torch.device,
        cluster: "Cluster | None" = None,
    ) -> None:
        if not config.network:
            snapshot = snapshot.without(CONNECTED_TO)
        self.snapshot, self.config, self.device, self.cluster = snapshot, config, device, cluster
        titles, tokens = (
            Encoder(name, config.text.max_tokens, TextCache(cache), device, cluster)
            for name in (config.text.title_encoder, config.text.token_encoder)
        )
        self.corpus = Corpus(snapshot, titles)
        self.texts = Texts(snapshot, tokens, cache.parent)

    def encode_for(self, whin: Whin, config: CsagnnConfig) -> None:
        """Encode now all that these networks and the signals read, as workers are sent no encoder."""
        _ = self.texts.means, self.texts.profiles(whin, config.tokens), self.corpus.members
