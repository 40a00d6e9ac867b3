"""`nearhire demo`."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import pytest

from app.workflows import demo
from app.workspace import Workspace

_BRIEF_TRAINING = "[matching.whin]\nmax_rounds = 1\n[matching.csagnn]\nmax_rounds = 1\n"


def test_the_demo_has_a_home_of_its_own_and_is_made_once(
    run_cli: Callable, workspace: Workspace, small: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # The small case stands in for the sample, which takes a minute to train.
    monkeypatch.setattr(demo, "write_sample", lambda size, seed, out, overwrite: shutil.copytree(small, out))
    monkeypatch.setenv("NEARHIRE_NEO4J_URI", workspace.graph.address.uri)
    home = workspace.home / "demo"
    home.mkdir()
    (home / "settings.toml").write_text(_BRIEF_TRAINING)
    try:
        first, second = run_cli("demo", "--no-app"), run_cli("demo", "--no-app")
    finally:
        monkeypatch.delenv("NEARHIRE_NEO4J_URI")
        runs = run_cli("query", "runs", "--format", "json", home=home)
        stopped = run_cli("db", "stop", home=home)
    assert (first.code, second.code, stopped.code) == (0, 0, 0), first.stderr
    assert "Ana Ribeiro" in first.stdout
    assert second.stdout == first.stdout
    assert "synthetic" in first.stderr
    assert f"--home {home} db stop" in first.stderr
    assert [run["outcome"] for run in json.loads(runs.stdout)] == ["trained"]
    assert workspace.graph.read("MATCH (n) RETURN n") == []
