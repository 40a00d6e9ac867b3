"""The one training loop."""

import copy
import math
from collections.abc import Callable, Iterable
from itertools import islice

import torch
from torch import Tensor, nn

from graphdb.progress import step
from ml.config import Schedule
from ml.neural.device import enough_memory

_PATIENCE = 2
_MIN_GAIN = 0.002
"""A round must cut the validation loss by this share to count as progress."""


@enough_memory()
def fit(
    model: nn.Module,
    losses: Callable[[], Iterable[Tensor]],
    validation_loss: Callable[[], float],
    schedule: Schedule,
    title: str,
) -> float:
    """Train in rounds until the validation loss stops falling. Keeps the best weights and returns their loss.

    `losses` is called once a round, and yields one batch's loss at a time.
    """
    optimizer = torch.optim.Adam(model.parameters(), schedule.learning_rate)
    best, weights, idle = math.inf, copy.deepcopy(model.state_dict()), 0
    with step(title, schedule.max_rounds * schedule.round_steps) as advance:
        for _ in range(schedule.max_rounds):
            for loss in islice(losses(), schedule.round_steps):
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                advance(1)
            with torch.no_grad():
                current = validation_loss()
            idle = 0 if current < best * (1 - _MIN_GAIN) else idle + 1
            if current < best:
                best, weights = current, copy.deepcopy(model.state_dict())
            if idle == _PATIENCE:
                break
            if idle:
                optimizer.param_groups[0]["lr"] /= 3
    model.load_state_dict(weights)
    return best
