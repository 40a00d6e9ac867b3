"""Each failure of the surroundings is one message, and costs nothing that was stored."""

import resource
import shutil
import socket
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from app.workflows import training
from app.workflows.refreshing import refresh
from graphdb import disk
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.server import LocalServer
from tests.app.quickly import quick, scores


@contextmanager
def files_no_larger_than(size):
    """Writes then fail much as on a full disk, and it takes no privilege."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_neither_a_full_disk_nor_a_damaged_cache_needs_repair(loaded):
    training.train(loaded)
    before = scores(loaded)
    with pytest.raises(disk.DiskFull), files_no_larger_than(100):  # in the ledger
        refresh(loaded, exact=True)
    shutil.rmtree(loaded.cache)
    with pytest.raises(disk.DiskFull, match=r"text\.sqlite"), files_no_larger_than(20_000):
        training.train(loaded)
    assert scores(loaded) == before

    (loaded.cache / "text.sqlite").write_bytes(b"damaged" * 1000)
    assert refresh(loaded, exact=True).outcome == "rescored"
    assert scores(loaded) == before


def test_a_nearly_full_disk_refuses_writes_and_gives_up_the_reserve(server, graph, tmp_path, monkeypatch):
    LocalServer(tmp_path).stop()
    assert (tmp_path / "reserve").exists()
    local = Graph(replace(server.start(), folder=tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10_000_000))
    with pytest.raises(disk.DiskFull):
        local.write("CREATE ()")
    assert local.is_empty()
    LocalServer(tmp_path).stop()
    assert not (tmp_path / "reserve").exists()


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("URI", "bolt://127.0.0.1:{closed}", "Cannot reach Neo4j"),
        ("URI", "bolt://127.0.0.1:port", "not a Neo4j address"),
        ("URI", "http://127.0.0.1:{closed}", "not a Neo4j address"),
        ("PASSWORD", "wrong", "refused the password"),
        ("DATABASE", "missing", "missing"),
    ],
)
def test_a_bad_connection(run_cli, small, monkeypatch, variable, value, message):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv(f"NEARHIRE_NEO4J_{variable}", value.format(closed=unused.getsockname()[1]))
        result = run_cli("load", small)
    assert (result.code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


def test_an_encoder_with_damaged_weights(loaded, tmp_path):
    from transformers import AutoConfig, AutoTokenizer

    config = loaded.settings.matching
    for kind in (AutoConfig, AutoTokenizer):
        kind.from_pretrained(config.text.token_encoder).save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    text = config.text.model_copy(update={"token_encoder": str(tmp_path)})
    home = quick(loaded)
    home.settings = home.settings.model_copy(update={"matching": config.model_copy(update={"text": text})})
    with pytest.raises(NearhireError, match="Cannot load the text encoder"):
        training.train(home)
