"""Joining a cluster, and finding out at once if it cannot do the work."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, redirect_stdout
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import psutil

from graphdb.errors import NearhireError
from graphdb.progress import step
from ml.cluster.config import ClusterConfig
from ml.config import Device

if TYPE_CHECKING:
    from ml.cluster.workers import Cluster

_DISTRIBUTION = "nearhire"
_PACKAGES = Path(__file__).parents[2]
_CONNECT_SECONDS, _ANSWER_SECONDS = 5, 60
_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_gcs_server_port_wait_time_s": "1",  # one attempt to reach the head, rather than twenty
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",  # a process that only checkpoints would have a use for
}


@contextmanager
def joined(config: ClusterConfig, device: Device) -> Iterator["Cluster | None"]:
    """None without an address. The workers' processes, and all that they were sent, end with the block."""
    if not config.address:
        yield None
        return
    if not find_spec("ray"):
        raise NearhireError(
            "A cluster address is set, but Ray is not installed. Install nearhire with its `ray` extra."
        )
    _check_reach(config.address)
    os.environ.update(_ENVIRONMENT)
    import ray

    from ml.cluster.workers import Cluster, explained

    with redirect_stdout(sys.stderr):  # Ray prints the death of a worker, whatever its log settings
        try:
            with step("Joining the cluster"), explained():
                _connect(config.address)
                _check_versions(metadata.version("nearhire"))
            with closing(Cluster(config, device)) as cluster:
                yield cluster
        finally:
            ray.shutdown()


def _connect(address: str) -> None:
    import ray

    try:
        with chdir(_PACKAGES):  # workers import from the working folder first, which may have an `ml`
            ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        cause = " ".join(str(error).split())
        raise NearhireError(f"Cannot join the Ray cluster at {address}. {cause}") from error


def _check_reach(address: str) -> None:
    """Ray itself would wait for a minute or more before it reported either fault."""
    head = urlsplit(f"//{address}")
    try:
        socket.create_connection((head.hostname, head.port or 0), _CONNECT_SECONDS).close()
    except OSError as error:
        raise NearhireError(
            f"Cannot reach the Ray cluster at {address}: {error.strerror or error}. "
            "Start it, or remove the address from the settings."
        ) from error
    if not any(process.info["name"] in ("raylet", "raylet.exe") for process in psutil.process_iter(["name"])):
        raise NearhireError(
            f"This machine is not part of the Ray cluster. Run `ray start --address {address} --num-cpus 0`."
        )


def _check_versions(wanted: str) -> None:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    @ray.remote(num_cpus=0)
    def installed(package: str) -> str:  # nested, so that it travels whole and needs no nearhire to run
        return next((f"version {found.version}" for found in metadata.distributions(name=package)), "none")

    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    pinned = (NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in nodes)
    asked = [installed.options(scheduling_strategy=place).remote(_DISTRIBUTION) for place in pinned]
    for node, found in zip(nodes, ray.get(asked, timeout=_ANSWER_SECONDS), strict=True):
        if found != f"version {wanted}":
            raise NearhireError(
                f"Every machine of the cluster needs nearhire {wanted}, but {node['NodeManagerAddress']} "
                f"has {found}. Install it there, beside Ray."
            )
