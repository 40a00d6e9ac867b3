"""`train` and `refresh` with a cluster address, on real Neo4j."""

import json
import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import ray

from app.workflows import loading, refreshing
from ml.cluster import joining
from ml.cluster.config import ClusterConfig
from ml.config import Device
from tests.app.quickly import quick, scores


@pytest.fixture
def loaded(workspace, small, monkeypatch):
    loading.load(workspace, [small])
    monkeypatch.setenv("NEARHIRE_MATCHING", quick(workspace).settings.matching.model_dump_json())
    return quick(workspace)


def test_train_on_the_cluster_stores_the_scores_that_one_process_gives(loaded, address, tmp_path):
    """It runs in a folder with an `ml` of its own, which must not reach the workers."""
    (tmp_path / "ml.py").write_text("raise ImportError")
    ran = subprocess.run(
        [sys.executable, "-P", "-c", "from app.cli import script; script()", "train", "--format", "json"],
        env=os.environ | {"NEARHIRE_HOME": str(loaded.home), "NEARHIRE_CLUSTER__ADDRESS": address},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert [row["for"] for row in json.loads(ran.stdout)] == ["jobs", "members"]
    assert "ray" not in ran.stderr.lower()
    stored = pd.DataFrame(scores(loaded))
    assert len(stored) > 20
    assert refreshing.refresh(loaded, exact=True).outcome == "rescored"
    pd.testing.assert_frame_equal(pd.DataFrame(scores(loaded)), stored, atol=1e-4)


@pytest.fixture
def refusal(loaded, run_cli, monkeypatch):
    """The one line with which a command refuses this address."""

    def refused(address, command="train", *options):
        monkeypatch.setenv("NEARHIRE_CLUSTER__ADDRESS", address)
        code, stdout, stderr = run_cli(command, *options)
        assert (code, stdout, scores(loaded)) == (1, "", [])
        (line,) = [line for line in stderr.splitlines() if not line.startswith("Joining the cluster:")]
        return line

    return refused


def test_a_cluster_that_cannot_be_used_gets_one_message(refusal, address, closed_address, monkeypatch):
    assert f"Cannot reach the Ray cluster at {closed_address}" in refusal(closed_address, "refresh")
    assert "cluster.address" in refusal(f"ray://{address}")
    assert "The cluster has no GPU" in refusal(address, "train", "--device", "cuda")
    with monkeypatch.context() as patch:
        patch.setattr(joining, "_DISTRIBUTION", "pytest")
        assert f"127.0.0.1 has version {pytest.__version__}" in refusal(address)
        patch.setattr(joining, "_DISTRIBUTION", "not-installed")
        assert "127.0.0.1 has none" in refusal(address)
        patch.setattr(joining.psutil, "process_iter", lambda _: [])
        assert "This machine is not part of the Ray cluster" in refusal(address)
        patch.setattr(joining, "find_spec", lambda _: None)
        assert "with its `ray` extra" in refusal(address)


def test_what_ray_prints_stays_off_standard_output(address, capsys):
    printed, errors, deadline = "", "", time.monotonic() + 120
    with joining.joined(ClusterConfig(address=address), Device.auto):
        ray.wait([ray.remote(max_retries=0)(lambda: os.kill(os.getpid(), signal.SIGKILL)).remote()])
        while "worker died" not in printed + errors and time.monotonic() < deadline:
            time.sleep(0.1)
            out, err = capsys.readouterr()
            printed, errors = printed + out, errors + err
    assert "worker died" in errors
    assert not printed


def test_without_an_address_ray_is_not_imported():
    check = "import sys, app.workflows.refreshing; sys.exit('ray' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
