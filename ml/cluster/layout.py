"""How a cluster's machines are divided into workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high

from graphdb.errors import NearhireError
from ml.config import Device


@dataclass(frozen=True)
class Layout:
    workers: int
    cpus: int
    gpus: int
    """Of each worker: 1 or 0."""

    @staticmethod
    def of(machines: Sequence[Mapping[str, float]], cpus: int | None, device: Device) -> "Layout":
        """`machines` are Ray's resources. A worker holds the whole graph, so by default there are few."""
        sizes = [(int(own["CPU"]), int(own.get("GPU", 0))) for own in machines if own.get("CPU", 0) >= 1]
        with_gpus = [size for size in sizes if size[1] and device != Device.cpu]
        if device == Device.cuda and not with_gpus:
            raise NearhireError("The cluster has no GPU. Use --device auto or --device cpu.")
        if not sizes:
            raise NearhireError("No machine of the cluster offers a CPU. Add one with `ray start`.")
        if with_gpus:
            cpus = cpus or max(1, min(cores // gpus for cores, gpus in with_gpus))
            workers = sum(min(gpus, cores // cpus) for cores, gpus in with_gpus)
        else:
            cpus = cpus or median_high(cores for cores, _ in sizes)
            workers = sum(cores // cpus for cores, _ in sizes)
        if not workers:
            raise NearhireError(f"No machine of the cluster has {cpus} cores. Lower cluster.worker_cpus.")
        return Layout(workers, cpus, int(bool(with_gpus)))
