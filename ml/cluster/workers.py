"""A joined cluster: work that splits into parts, and training that all the workers do together."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import ray
import torch
from ray.exceptions import RayActorError, RayError, RayTaskError

from graphdb.errors import NearhireError
from graphdb.progress import step
from ml.cluster.config import ClusterConfig
from ml.cluster.layout import Layout
from ml.cluster.parcels import Parcel, Store
from ml.config import Device
from ml.text.encoder import Encoder

Held = TypeVar("Held")
Part = TypeVar("Part")
Result = TypeVar("Result")

_ATTEMPTS = 4
_SMALLEST_PART, _LARGEST_PART = 32, 8192


class Cluster:
    def __init__(self, config: ClusterConfig, device: Device) -> None:
        self._config, self._device, self._store = config, device, Store()
        self._sent: WeakKeyDictionary[Any, ray.ObjectRef] = WeakKeyDictionary()
        self.layout()

    def layout(self) -> Layout:
        """Of the machines that are alive now."""
        machines = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        return Layout.of(machines, self._config.worker_cpus, self._device)

    def map(
        self,
        work: Callable[[Held, Part], Result],
        held: Held,
        cut: Callable[[np.ndarray], Part],
        count: int,
        title: str,
    ) -> Iterator[Result]:
        """`work(held, cut(rows))` for runs of `count` rows, in order. A part that is lost is done again.

        `held` is sent once, and each worker keeps it until it is given another.
        """
        layout, waiting = self.layout(), deque[tuple[ray.ObjectRef, int]]()
        parts = max(min(2 * layout.workers, count // _SMALLEST_PART), -(-count // _LARGEST_PART))
        task = _task.options(num_cpus=layout.cpus, num_gpus=layout.gpus)
        with explained(), step(title, count) as advance:
            if held not in self._sent:
                self._sent[held] = self._send(held)
            for rows in np.array_split(np.arange(count), parts):
                waiting.append((task.remote(work, [self._sent[held]], cut(rows), layout), len(rows)))
                while len(waiting) > (0 if rows[-1] == count - 1 else 2 * layout.workers):
                    result, done = waiting.popleft()
                    yield ray.get(result)
                    advance(done)

    def together(
        self, work: Callable[..., Result], rng: np.random.Generator, device: torch.device, title: str
    ) -> Result:
        """`work(rng=...)` on every worker, whose calls of `fit` then train one model.

        If a worker is lost, it starts again from the same seed, on the machines that are left.
        The result arrives on `device`.
        """
        from ray.train import TrainingFailedError  # takes seconds, which a refresh can mostly spare

        from ml.cluster import training

        seed, attempts = int(rng.integers(2**62)), _ATTEMPTS
        with explained(), step(title):
            sent = self._send(work)
            while True:
                try:
                    return training.run(sent, seed, self.layout()).opened(device)
                except (TrainingFailedError, RayActorError) as error:  # the second is its controller's death
                    causes = [*getattr(error, "worker_failures", {}).values(), error]
                    own = [cause for cause in causes if isinstance(cause, NearhireError)]
                    if own or not (attempts := attempts - 1):
                        raise _explanation((own or causes)[0]) from error

    def close(self) -> None:
        self._sent.clear()
        self._store.clear()

    def _send(self, contents: object) -> ray.ObjectRef:
        """Encoders stay here with their cache, so texts must be encoded before what needs them is sent."""
        return ray.put(Parcel.of(contents, self._store, left_behind=(Encoder, Cluster)))


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except RayError as error:
        raise _explanation(error.cause if isinstance(error, RayTaskError) else error) from error


def _explanation(error: BaseException) -> NearhireError:
    if isinstance(error, NearhireError):
        return NearhireError(str(error))
    cause = str(error).strip().partition("\n")[0]
    return NearhireError(
        f"The work failed on the cluster ({type(error).__name__}: {cause}). Ray's logs there say more."
    )


_held: dict[str, Any] = {}
"""In a worker, what it was last sent."""


def _do(work: Callable[[Any, Part], Result], sent: list[ray.ObjectRef], part: Part, layout: Layout) -> Result:
    """The reference is in a list, or Ray would fetch its object for every part."""
    torch.set_num_threads(layout.cpus)
    if (key := sent[0].hex()) not in _held:
        _held.clear()
        _held[key] = ray.get(sent[0]).opened(torch.device("cuda" if layout.gpus else "cpu"))
    return work(_held[key], part)


_task: Any = ray.remote(max_retries=_ATTEMPTS - 1, max_calls=0)(_do)
"""Without `max_calls`, a worker with a GPU would end after each part."""
