"""MV-CoN (Bian and others, 2020): a text model and an RGCN, each of which vets the other's examples."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from graphdb.schema import JOB, MEMBER
from ml.config import WhinConfig
from ml.neural.texts import TOKEN_SIZE
from ml.neural.whin import Prepared, Whin
from ml.recommenders.networks import Labelled, learn
from ml.recommenders.options import HEADS, TextOptions
from ml.recommenders.protocol import Recommender
from ml.recommenders.study import Study
from ml.recommenders.textual import Documents, documents, in_passages, mean_of
from ml.recommenders.towers import PairMlp, Towers
from ml.snapshot import Jobs, Snapshot

Views = tuple[Documents, Prepared, Tensor]
"""The text, the graph, and the jobs' rows in it."""


def mvcon(study: Study, options: TextOptions) -> Recommender:
    return learn(_MvCon(study, options), study, options)


class _MvCon(Towers[Views]):
    def __init__(self, study: Study, options: TextOptions) -> None:
        super().__init__()
        self._documents, self._texts = documents(study, options.tokens), study.material.texts
        self.passage = nn.Linear(TOKEN_SIZE, options.size)
        self.text = nn.TransformerEncoderLayer(options.size, HEADS, 2 * options.size, 0, batch_first=True)
        self.rgcn = Whin.reading(self._texts.means, WhinConfig(size=options.size), study.material.device)
        self.by_text, self.by_graph = PairMlp(2 * options.size), PairMlp(options.size)

    def view(self, snapshot: Snapshot, jobs: Jobs) -> Views:
        graph = self.rgcn.prepare(snapshot, self._texts.means)
        return self._documents(jobs), graph, torch.tensor(jobs.rows, device=self.rgcn.centre.device)

    def encode(self, view: Views, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        """[nodes, 2, hidden]: for the text model, which also reads the RGCN's state, then for the RGCN."""
        (profiles, descriptions), graph, rows = view
        states = self.rgcn(graph)[-1]

        def both(text: Tensor, state: Tensor, side: str) -> Tensor:
            enhanced = torch.cat([text, state.detach()], dim=1)
            return torch.stack(
                [getattr(self.by_text, side)(enhanced), getattr(self.by_graph, side)(state)], 1
            )

        return (
            both(in_passages(self._read, profiles, members), states[MEMBER.label][members], "member"),
            both(in_passages(self._read, descriptions, jobs), states[JOB.label][rows[jobs]], "job"),
        )

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        return self._opinions(members, jobs).mean(dim=0)

    def loss(self, view: Views, pairs: Labelled) -> Tensor:
        """A negative may be a match that never met, so it counts as far as the peer believes it."""
        logits = self._opinions(*self.encode_pairs(view, pairs.members, pairs.jobs))
        belief = (-logits.detach().flip(0)).sigmoid()
        weights = torch.where(pairs.labels > 0, 1, belief / belief.mean(dim=1, keepdim=True))
        return binary_cross_entropy_with_logits(logits, pairs.labels.expand_as(logits), weights)

    def _opinions(self, members: Tensor, jobs: Tensor) -> Tensor:
        """[2, ...]"""
        heads = (self.by_text, self.by_graph)
        return torch.stack([head(members[..., n, :], jobs[..., n, :]) for n, head in enumerate(heads)])

    def _read(self, words: Tensor, there: Tensor) -> Tensor:
        """Self-attention over the passages' mean words."""
        passages, there = self.passage(mean_of(words, there)), there[:, :, 0]
        return mean_of(self.text(passages, src_key_padding_mask=~there) if len(words) else passages, there)
