"""A snapshot as CSAGNN reads it: frozen WHIN embeddings, and padded tables in which -1 is no node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from graphdb.schema import (
    APPLIED_TO,
    COMPANY,
    CONNECTED_TO,
    JOB,
    MASTERS,
    MEMBER,
    POSTED,
    REQUIRES,
    SKILL,
    NodeType,
)
from ml.config import CsagnnConfig
from ml.matrices import flipped, leading, padded, take, weighted
from ml.neural.device import enough_memory
from ml.neural.hetero import backward, forward
from ml.neural.messages import Mean
from ml.neural.texts import Profiles, Texts
from ml.neural.whin import States, Whin
from ml.snapshot import Jobs, Snapshot

_CONNECTIONS = 128
"""The sampler chooses among this many of a member's connections: those with the fewest of their own."""
_HISTORY = 32


@dataclass(frozen=True, eq=False)
class JobSide:
    embeddings: Tensor
    """[jobs, whin]"""
    texts: Tensor
    """[jobs, TEXT_SIZE]"""
    skills: Tensor
    """[jobs, skills]: the rarest that each requires."""
    directions: Tensor
    """[jobs, whin]"""
    applicants: sparse.csr_array
    """[jobs, members]"""


@dataclass(frozen=True, eq=False)
class Scene:
    snapshot: Snapshot
    texts: Texts
    whin: Whin
    config: CsagnnConfig

    @property
    def device(self) -> torch.device:
        return self.whin.centre.device

    def embeddings(self, node: NodeType) -> Tensor:
        return self._states[-1][node.label]

    @property
    def profiles(self) -> Profiles:
        return self.texts.profiles(self.whin, self.config.tokens)

    @cached_property
    def member_texts(self) -> Tensor:
        return self.whin.text(torch.from_numpy(self.texts.means[MEMBER]))

    @cached_property
    def job_texts(self) -> Tensor:
        return self.whin.text(torch.from_numpy(self.texts.means[JOB]))

    @cached_property
    def directions(self) -> Tensor:
        """[members, whin]"""
        return self._directions(self.snapshot.matrix(MASTERS), self.embeddings(MEMBER))

    @cached_property
    def connections(self) -> Tensor:
        return self.connection_table(self.snapshot.matrix(CONNECTED_TO))

    def connection_table(self, known: sparse.csr_array) -> Tensor:
        """For [people, members], each person's row of the sampler's table."""
        degrees = np.diff(self.snapshot.matrix(CONNECTED_TO).indptr)
        order = degrees.argsort(kind="stable").astype(np.int32)
        by_closeness = known.tocsc()[:, order].tocsr()  # converting sorts each row, in linear time
        return self.tensor(leading(order[by_closeness.indices], by_closeness.indptr, _CONNECTIONS))

    @cached_property
    def history(self) -> tuple[Tensor, Tensor]:
        """[members, _HISTORY] twice: the jobs last applied to, and how many years ago (0 without dates)."""
        links = self.snapshot.links(APPLIED_TO)
        years = ((links["start"].max() - links["start"]) / 365).fillna(0)
        ages = weighted(links["source"], links["target"], years, self.snapshot.matrix(APPLIED_TO).shape)
        jobs = padded(-ages, _HISTORY)
        return self.tensor(jobs), self.tensor(ages[np.arange(len(jobs))[:, None], jobs].toarray())

    def job_side(self, jobs: Jobs) -> JobSide:
        if (jobs.rows >= 0).all():
            rows = self.tensor(jobs.rows)
            embeddings, texts = self.embeddings(JOB)[rows], self.job_texts[rows]
        else:
            means = torch.from_numpy(self.texts.encoder.means(jobs.table["text"].tolist()))
            links = {backward(REQUIRES): jobs.skills, forward(POSTED): jobs.company}
            with torch.no_grad():
                embeddings = self.whin.embed_outside(JOB.label, means, links, self._states)
            texts = self.whin.text(means)
        by_rarity = jobs.skills.multiply(1 / (1 + self.snapshot.matrix(REQUIRES).sum(axis=0))).tocsr()
        return JobSide(
            embeddings,
            texts,
            self.tensor(padded(by_rarity, self.config.skills)),
            self._directions(jobs.skills, embeddings),
            take(flipped(self.snapshot.matrix(APPLIED_TO)), jobs.rows),
        )

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self.device)

    @cached_property
    @torch.no_grad()
    @enough_memory()
    def _states(self) -> list[States]:
        """Before the last layer, only those that a job from outside hears."""
        *earlier, last = self.whin(self.whin.prepare(self.snapshot, self.texts.means))
        return [*({node.label: states[node.label] for node in (SKILL, COMPANY)} for states in earlier), last]

    def _directions(self, skills: sparse.csr_array, own: Tensor) -> Tensor:
        """Eq. 6 at unit length, so that eq. 7 is a dot product. A node with no skills stands for itself."""
        mean = Mean(skills, self.device)
        return normalize(torch.where(mean.degree[:, None] > 0, mean(self.embeddings(SKILL)), own))
