"""The two networks' scores for candidate pairs."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from graphdb.schema import MEMBER
from ml.matrices import blocks
from ml.neural.csagnn import Csagnn
from ml.neural.scene import JobSide, Scene
from ml.pool import Pool
from ml.ranker.pairs import Pairs


@dataclass(frozen=True, eq=False)
class NetworkScorer:
    csagnn: Csagnn
    scene: Scene
    pool: Pool

    @cached_property
    def side(self) -> JobSide:
        return self.scene.job_side(self.pool.jobs)

    def add(self, pairs: Pairs, names: Collection[str] = ("csagnn", "whin")) -> Pairs:
        """`pairs` with these values: CSAGNN's logit, and the cosine of the WHIN embeddings."""
        members, jobs = self.pool.pair(pairs.queries[pairs.valid.nonzero()[0]], pairs.targets[pairs.valid])
        values = {name: np.zeros(pairs.valid.shape, np.float32) for name in names if name not in pairs.values}
        if "csagnn" in values:
            values["csagnn"][pairs.valid] = self.csagnn.score(self.scene, self.side, jobs, members)
        if "whin" in values and len(jobs):
            member, job = self.scene.embeddings(MEMBER), self.side.embeddings
            cosines = [
                torch.cosine_similarity(member[members[b]], job[jobs[b]])
                for b in blocks(len(jobs), job.shape[1])
            ]
            values["whin"][pairs.valid] = torch.cat(cosines).cpu().numpy()
        return pairs.adding(values)
