"""Data parallelism for the training loop, over torch's process group."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import distributed, nn

from ml.neural.loop import Team


@dataclass(frozen=True)
class ProcessGroup(Team):
    rng: np.random.Generator
    """What the batches are drawn with. Until training starts it is the same on every worker, so that they
    all hold out the same validation data."""
    device: torch.device

    def start(self, model: nn.Module) -> None:
        for tensor in model.state_dict().values():
            distributed.broadcast(tensor, src=0)
        seed = int(self.rng.integers(2**62)) + distributed.get_rank()
        self.rng.bit_generator.state = np.random.default_rng(seed).bit_generator.state
        torch.manual_seed(seed)

    def share_gradients(self, model: nn.Module) -> bool:
        """A batch can miss some weights, and a worker can lack a batch: both count as a gradient of 0."""
        weights = list(model.parameters())
        own = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
        used = own[0].new_tensor([w.grad is not None for w in weights])
        flat = torch.cat([*(gradient.flatten() for gradient in own), used])
        distributed.all_reduce(flat)
        *means, users = (flat / distributed.get_world_size()).split([*map(torch.numel, own), len(own)])
        for weight, mean, share in zip(weights, means, users.tolist(), strict=True):
            weight.grad = mean.view_as(weight) if share else None
        return bool(users.any())

    def agreed(self, loss: float) -> float:
        first = torch.tensor(loss, dtype=torch.float64, device=self.device)
        distributed.broadcast(first, src=0)
        return first.item()
