"""CSAGNN's job-specific neighbour sampler: at each hop, the few connections most relevant to the job."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ml.neural.scene import JobSide, Scene

_SHIFT = 1.001
"""The paper divides cosines by their sum, which may be 0 or less. Shifted above 0, they are shares."""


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
    # A cell is a place in this [jobs, members + 1] table. Padding, member -1, lands in the spare column.
    width = len(scene.directions) + 1
    relevance = scene.directions.new_empty(len(distinct), width)
    shift = relevance.new_tensor(_SHIFT)
    torch.addmm(shift, side.directions[distinct], scene.directions.T, out=relevance[:, :-1])
    relevance[:, -1] = 0
    applicants = side.applicants[distinct.cpu().numpy()].nonzero()
    applied = scene.tensor(applicants[0]).long() * width + scene.tensor(applicants[1])
    bonus = 2 if scene.config.form == "ranking" else 0
    relevance.view(-1)[applied] += bonus

    cells, children, weights = [job * width + members], [], []
    for hop, keep in enumerate(scene.config.neighbours):
        parent, member = cells[-1][:, None], cells[-1] % width
        known = first_hop if hop == 0 and first_hop is not None else scene.connections[member]
        options = parent - member[:, None] + known
        best, places = relevance.take(options).topk(min(keep, known.shape[1]))
        level, chosen = options.gather(1, places).where(best > 0, parent).unique(return_inverse=True)
        cells.append(level)
        children.append(chosen)
        weights.append(best / best.sum(dim=1, keepdim=True).clamp(min=1e-9))

    nodes, numbers = torch.cat(cells).unique(return_inverse=True)
    applicant = torch.isin(nodes, applied, assume_unique=True)
    facts = torch.stack([relevance.take(nodes) - _SHIFT - bonus * applicant, applicant], dim=1)
    levels = list(numbers.split([len(level) for level in cells]))
    return Trees(distinct[nodes // width], nodes % width, facts, levels, children, weights)
