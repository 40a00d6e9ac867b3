"""CSAGNN's job-specific neighbour sampler: at each hop, the few connections most relevant to the job."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ml.neural.scene import JobSide, Scene


@dataclass(frozen=True, eq=False)
class Trees:
    """One tree per pair. Their nodes are (job, member) pairs too, each listed once for all trees."""

    jobs: Tensor
    """[nodes]"""
    members: Tensor
    """[nodes]"""
    facts: Tensor
    """[nodes, 2]: the member's relevance to the job (eq. 7), and whether they applied to it."""
    levels: list[Tensor]
    """Nodes by hop: [pairs], [pairs, k1], [pairs, k1, k2] and so on. Padding is node 0."""
    weights: list[Tensor]
    """Eq. 9, shaped like `levels[1:]`. Padding has weight 0."""


def sample(
    scene: Scene, side: JobSide, jobs: Tensor, members: Tensor, first_hop: Tensor | None = None
) -> Trees:
    """`first_hop` replaces the pairs' own rows of `scene.connections`, to ask what connections are worth."""
    distinct, job = jobs.unique(return_inverse=True)
    count = len(scene.directions)
    cosines = side.directions[distinct] @ scene.directions.T
    applied = torch.zeros_like(cosines, dtype=torch.bool)
    applied[tuple(map(scene.tensor, side.applicants[distinct.cpu().numpy()].nonzero()))] = True

    # A cell is a place in these [jobs, members] arrays, or -1.
    cells, weights = [job * count + members], []
    for hop, keep in enumerate(scene.config.neighbours):
        present = cells[-1] >= 0
        parent = cells[-1][present][:, None]
        member = parent % count
        known = first_hop if hop == 0 and first_hop is not None else scene.connections[member[:, 0]]
        options = parent - member + known
        # The paper divides cosines by their sum, which may be 0 or less. Shifted above 0, they are shares.
        relevance = (cosines.take(options) + 1.001) / 2
        if scene.config.form == "ranking":
            relevance += applied.take(options)
        best, places = (relevance * (known >= 0)).topk(min(keep, known.shape[1]))
        cells.append(_spread(options.gather(1, places).where(best > 0, -1), present, -1))
        weights.append(_spread(best / best.sum(dim=1, keepdim=True).clamp(min=1e-9), present, 0))

    every = torch.cat([level.flatten() for level in cells])
    nodes, numbers = every[every >= 0].unique(return_inverse=True)
    numbered = _spread(numbers, every >= 0, 0).split([level.numel() for level in cells])
    return Trees(
        distinct[nodes // count],
        nodes % count,
        torch.stack([cosines.take(nodes), applied.take(nodes)], dim=1),
        [level.view_as(like) for level, like in zip(numbered, cells, strict=True)],
        weights,
    )


def _spread(values: Tensor, present: Tensor, padding: int) -> Tensor:
    """Undo `tensor[present]`."""
    spread = values.new_full((*present.shape, *values.shape[1:]), padding)
    spread[present] = values
    return spread
