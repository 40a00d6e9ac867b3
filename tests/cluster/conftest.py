"""One local cluster for all of these tests. It reaches nothing beyond loopback."""

import os
import secrets
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# Ray reads these as it is imported. Without the first, it finds its own address by a route to the internet.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_AUTH_MODE"], os.environ["RAY_AUTH_TOKEN"] = "token", secrets.token_hex(32)
os.environ["RAY_TRAIN_HEALTH_CHECK_INTERVAL_S"] = "0.2"
for variable in "RAY_ADDRESS", "RAY_REDIS_ADDRESS":
    os.environ.pop(variable, None)


@pytest.fixture(scope="session")
def closed_address():
    """A port of ours that refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


@pytest.fixture(scope="package")
def address(closed_address):
    root = Path(__file__).parents[2]
    with TemporaryDirectory(prefix="") as folder:  # pytest's own are too long for a socket's name
        settings = {
            "RAY_TMPDIR": folder,
            "RAY_API_SERVER_ADDRESS": f"http://{closed_address}",  # or Ray Train waits for the missing server
            "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
            "RAY_worker_niceness": "0",  # or on a busy machine they barely run
            "PYTHONPATH": str(root),
            "HF_HOME": folder,  # the workers have no encoder of their own,
            "HF_HUB_OFFLINE": "1",  # and can fetch none
        }
        with subprocess.Popen(
            [sys.executable, "-m", "tests.cluster.machines"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | settings,
        ) as machines:
            head = machines.stdout.readline().strip()
            assert head, "the cluster did not start"
            yield head
