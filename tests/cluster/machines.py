"""Run as a program: a Ray cluster of two one-core machines on loopback, until standard input closes."""

import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

if __name__ == "__main__":
    # Even with the dashboard and usage statistics off, this server asks cloud metadata addresses where it is.
    assert Node.start_api_server
    Node.start_api_server = lambda *_, **__: None
    cluster = Cluster()
    machine = {
        "node_ip_address": "127.0.0.1",
        "num_cpus": 1,
        "object_store_memory": 200 * 2**20,
        "resources": {"TPU": 0},  # finding one leads to such questions too
        "include_log_monitor": False,
    }
    try:
        cluster.add_node(include_dashboard=False, no_monitor=True, **machine)
        cluster.add_node(**machine)
        sys.stdout.write(f"{cluster.address}\n")
        sys.stdout.flush()
        sys.stdin.read()
    finally:
        cluster.shutdown()
