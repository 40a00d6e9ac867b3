"""CSAGNN's job-specific neighbour sampler: at each hop, the few connections most relevant to the job."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from ml.neural.scene import JobSide, Scene

_SHIFT = 1.001
"""The paper divides cosines by their sum, which may be 0 or less. Shifted above 0, they are shares."""
TABLE_CELLS = 8000
"""How many cells of a matrix product cost as much as looking up one pair's options one by one."""
_GATHERED = 4096
"""As many members' directions as the processor's cache holds."""


@dataclass(frozen=True, eq=False)
class Trees:
    """One tree per pair. Their nodes are (job, member) pairs too, and trees that meet share the rest."""

    jobs: Tensor
    """[nodes]"""
    members: Tensor
    """[nodes]"""
    facts: Tensor
    """[nodes, 2]: the member's relevance to the job (eq. 7), and whether they applied to it."""
    levels: list[Tensor]
    """The nodes at each hop. The first are the pairs."""
    children: list[Tensor]
    """[a level's nodes, kept]: places in the next level."""
    weights: list[Tensor]
    """Eq. 9, shaped like `children`. Padding has weight 0."""


def sample(
    scene: Scene, side: JobSide, jobs: Tensor, members: Tensor, first_hop: Tensor | None = None
) -> Trees:
    """`first_hop` replaces the pairs' own rows of `scene.connections`, to ask what connections are worth."""
    distinct, job = jobs.unique(return_inverse=True)
    relevance, width = _Relevance(scene, side, distinct, len(jobs)), len(scene.directions) + 1
    cells, children, weights = [job * width + members], [], []
    for hop, keep in enumerate(scene.config.neighbours):
        parent, member = cells[-1][:, None], cells[-1] % width
        known = first_hop if hop == 0 and first_hop is not None else scene.connections[member]
        options = parent - member[:, None] + known
        best, places = relevance.of(options, cells[-1] // width, known).topk(min(keep, known.shape[1]))
        level, chosen = options.gather(1, places).where(best > 0, parent).unique(return_inverse=True)
        cells.append(level)
        children.append(chosen)
        weights.append(best / best.sum(dim=1, keepdim=True).clamp(min=1e-9))

    nodes, numbers = torch.cat(cells).unique(return_inverse=True)
    job, member, applicant = nodes // width, nodes % width, relevance.applied(nodes)
    cosines = relevance.of(nodes[:, None], job, member[:, None])[:, 0] - _SHIFT - relevance.bonus * applicant
    levels = list(numbers.split([len(level) for level in cells]))
    return Trees(distinct[job], member, torch.stack([cosines, applicant], dim=1), levels, children, weights)


class _Relevance:
    """Eq. 7, shifted, plus a bonus for the job's applicants. Padding has none.

    A cell is a place in a [jobs, members + 1] table, where padding, member -1, lands in the spare column.
    The table itself is made only if the pairs would look at a fair share of it.
    """

    def __init__(self, scene: Scene, side: JobSide, jobs: Tensor, pairs: int) -> None:
        self._members, self._jobs = scene.directions, side.directions[jobs]
        self.bonus = 2 if scene.config.form == "ranking" else 0
        width, applicants = len(self._members) + 1, side.applicants[jobs.cpu().numpy()].nonzero()
        applied = np.sort(applicants[0].astype(int) * width + applicants[1])
        self._applied = scene.tensor(np.r_[applied, len(jobs) * width])
        self._table = None
        if len(jobs) * width <= TABLE_CELLS * pairs:
            self._table = self._jobs.new_empty(len(jobs), width)
            torch.addmm(self._jobs.new_tensor(_SHIFT), self._jobs, self._members.T, out=self._table[:, :-1])
            self._table[:, -1] = 0
            self._table.view(-1)[self._applied[:-1]] += self.bonus

    def applied(self, cells: Tensor) -> Tensor:
        return self._applied[torch.bucketize(cells, self._applied)] == cells

    def of(self, cells: Tensor, jobs: Tensor, members: Tensor) -> Tensor:
        """`cells` and `members` are [rows, any number], and each row has one job."""
        if self._table is not None:
            return self._table.take(cells)
        rows = max(1, _GATHERED // members.shape[1])
        parts = zip(members.clamp(min=0).split(rows), self._jobs[jobs, None].split(rows), strict=True)
        cosines = torch.cat([(job @ embedding(own, self._members).mT)[:, 0] for own, job in parts])
        return (cosines + _SHIFT + self.bonus * self.applied(cells)) * (members >= 0)
