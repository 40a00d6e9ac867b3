"""The baselines that read only text: PJFNN (Zhu and others, 2018), BPJFNN and APJFNN (Qin and others, 2018).

Their words are BERT's token vectors. Their requirements and experiences are passages of equal length.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from graphdb.schema import JOB, MEMBER
from ml.neural.texts import TOKEN_SIZE, Profiles
from ml.recommenders.networks import PRIOR_LOGIT, learn, reader, syllabus
from ml.recommenders.options import TextOptions
from ml.recommenders.protocol import Recommender
from ml.recommenders.study import Study
from ml.recommenders.towers import PairMlp, Towers
from ml.snapshot import Jobs, Snapshot

_PASSAGE = 16
_CHUNK = 1024
Documents = tuple[Profiles, Profiles]
"""Of the members, then of the jobs."""


def pjfnn(study: Study, options: TextOptions) -> Recommender:
    return learn(_Pjfnn(study, options), study, options)


def bpjfnn(study: Study, options: TextOptions) -> Recommender:
    return learn(_Bpjfnn(study, options), study, options)


def apjfnn(study: Study, options: TextOptions) -> Recommender:
    return learn(_Apjfnn(study, options), study, options)


def documents(study: Study, tokens: int) -> Callable[[Jobs], Documents]:
    study.require("text", MEMBER, JOB)
    study.once(syllabus)  # so that a lack of applications is found before any text is encoded
    texts, whin = study.material.texts, study.once(reader)
    members = texts.profiles(whin, tokens)
    return lambda jobs: (members, texts.tokens(jobs.table["text"].tolist(), whin, tokens))


def in_passages(encode: Callable[[Tensor, Tensor], Tensor], texts: Profiles, rows: Tensor) -> Tensor:
    """`encode` on words, [texts, passages, words, TOKEN_SIZE], and on which are there, without the last axis.

    An empty text reads as one word of zeros.
    """
    length = _PASSAGE * max(1, -(-texts.tokens.shape[1] // _PASSAGE))
    parts = []
    for chunk in rows.split(_CHUNK):
        words = pad(texts.tokens[chunk], (0, 0, 0, length - texts.tokens.shape[1]))
        there = torch.arange(length, device=rows.device) < texts.lengths[chunk, None].clamp(min=1)
        parts.append(encode(words.unflatten(1, (-1, _PASSAGE)), there.unflatten(1, (-1, _PASSAGE))))
    return torch.cat(parts)


def mean_of(vectors: Tensor, there: Tensor) -> Tensor:
    """Over the last axis but one."""
    return (vectors * there[..., None]).sum(dim=-2) / there.sum(dim=-1, keepdim=True).clamp(min=1)


class _Reading(Towers[Documents]):
    def __init__(self, study: Study, options: TextOptions, tower: Callable[[int], nn.Module]) -> None:
        super().__init__()
        self._documents = documents(study, options.tokens)
        self.member, self.job = tower(options.size), tower(options.size)

    def view(self, snapshot: Snapshot, jobs: Jobs) -> Documents:
        return self._documents(jobs)

    def encode(self, view: Documents, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        return in_passages(self.member, view[0], members), in_passages(self.job, view[1], jobs)


class _Convolutions(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv1d(TOKEN_SIZE, size, 5, padding=2),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(size, size, 3, padding=1),
        )

    def forward(self, words: Tensor, there: Tensor) -> Tensor:
        """[texts, passages, size], and zeros for a passage that is not there."""
        passages = self.layers(words.flatten(0, 1).mT).amax(dim=2)
        return passages.unflatten(0, words.shape[:2]) * there[:, :, :1]


class _Pjfnn(_Reading):
    """A profile is the mean of its passages, a job their maximum, and the score their scaled cosine."""

    def __init__(self, study: Study, options: TextOptions) -> None:
        super().__init__(study, options, _Convolutions)
        self.scale, self.offset = nn.Parameter(torch.tensor(5.0)), nn.Parameter(torch.tensor(PRIOR_LOGIT))

    def encode(self, view: Documents, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        members, jobs = super().encode(view, members, jobs)
        strongest = jobs.masked_fill(~jobs.any(dim=2, keepdim=True), -1e4).amax(dim=1)
        return normalize(members.sum(dim=1)), normalize(strongest)

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        return self.scale * super().match(members, jobs) + self.offset


def _bilstm(inputs: int, size: int) -> nn.LSTM:
    return nn.LSTM(inputs, size // 2, batch_first=True, bidirectional=True)


class _Flat(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.words = _bilstm(TOKEN_SIZE, size)

    def forward(self, words: Tensor, there: Tensor) -> Tensor:
        """[texts, size]"""
        return mean_of(self.words(words.flatten(1, 2))[0], there.flatten(1))


class _Bpjfnn(_Reading):
    def __init__(self, study: Study, options: TextOptions) -> None:
        super().__init__(study, options, _Flat)
        self.head = PairMlp(options.size)

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        return self.head(self.head.member(members), self.head.job(jobs))


class _Hierarchy(nn.Module):
    """A BiLSTM and attention over each passage's words, then a BiLSTM over the passages."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.words, self.passages = _bilstm(TOKEN_SIZE, size), _bilstm(size, size)
        self.salience = _salience(size)

    def forward(self, words: Tensor, there: Tensor) -> Tensor:
        """[texts, passages, size], and zeros for a passage that is not there."""
        states = self.words(words.flatten(0, 1))[0].unflatten(0, words.shape[:2])
        passages = _attended(states * there[..., None], self.salience(states))
        return (passages + self.passages(passages)[0]) * there[:, :, :1]


class _Apjfnn(_Reading):
    """The job weighs its own passages, and then the profile's."""

    def __init__(self, study: Study, options: TextOptions) -> None:
        super().__init__(study, options, _Hierarchy)
        self.salience, self.query = _salience(options.size), nn.Linear(options.size, options.size)
        self.head = PairMlp(options.size)

    def encode(self, view: Documents, members: Tensor, jobs: Tensor) -> tuple[Tensor, Tensor]:
        members, jobs = super().encode(view, members, jobs)
        return members, _attended(jobs, self.salience(jobs))

    def match(self, members: Tensor, jobs: Tensor) -> Tensor:
        relevance = torch.einsum("...pd,...d->...p", members, self.query(jobs))
        return self.head(self.head.member(_attended(members, relevance[..., None])), self.head.job(jobs))


def _salience(size: int) -> nn.Module:
    return nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))


def _attended(vectors: Tensor, logits: Tensor) -> Tensor:
    """[..., parts, size] and [..., parts, 1] to [..., size]. A part of zeros gets no attention."""
    weights = logits[..., 0].masked_fill(~vectors.any(dim=-1), -1e4).softmax(dim=-1)
    return torch.einsum("...p,...pd->...d", weights, vectors)
