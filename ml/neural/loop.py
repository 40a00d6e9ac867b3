"""The one training loop."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor, nn

from graphdb.progress import step
from ml.config import Schedule
from ml.neural.device import enough_memory

_PATIENCE = 2
_MIN_GAIN = 0.002
"""A round must cut the validation loss by this share to count as progress."""


class Team:
    """The processes that train one model. This one is alone; `ml.cluster.teamwork` has several."""

    def start(self, model: nn.Module) -> None:
        """Give every process the same weights, and batches of its own from here on."""

    def share_gradients(self, model: nn.Module) -> bool:
        """Give every process their mean. Returns whether there are any."""
        return any(weight.grad is not None for weight in model.parameters())

    def agreed(self, loss: float) -> float:
        """One validation loss for all, so that they keep the same weights and stop together."""
        return loss


_team: ContextVar[Team | None] = ContextVar("team", default=None)


@contextmanager
def as_part_of(team: Team) -> Iterator[None]:
    """For the calls of `fit` inside this block."""
    token = _team.set(team)
    try:
        yield
    finally:
        _team.reset(token)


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
    team = _team.get() or Team()
    team.start(model)
    optimizer = torch.optim.Adam(model.parameters(), schedule.learning_rate)
    best, weights, idle = math.inf, copy.deepcopy(model.state_dict()), 0
    with step(title, schedule.max_rounds * schedule.round_steps) as advance:
        for _ in range(schedule.max_rounds):
            batches = iter(losses())
            for _ in range(schedule.round_steps):
                optimizer.zero_grad()
                if (loss := next(batches, None)) is not None:
                    loss.backward()
                if not team.share_gradients(model):
                    break
                nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                advance(1)
            del batches  # it may hold a whole graph
            with torch.no_grad():
                current = team.agreed(validation_loss())
            idle = 0 if current < best * (1 - _MIN_GAIN) else idle + 1
            if current < best:
                best, weights = current, copy.deepcopy(model.state_dict())
            if idle == _PATIENCE:
                break
            if idle:
                optimizer.param_groups[0]["lr"] /= 3
    model.load_state_dict(weights)
    return best
