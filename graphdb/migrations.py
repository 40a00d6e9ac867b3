"""Bringing a graph that an earlier release wrote up to `revision.FORMAT`. Every step can be run again."""

from collections.abc import Callable
from pathlib import Path

from graphdb import registry, revision
from graphdb.connection import Graph


def migrate(graph: Graph, home: Path) -> None:
    """Refuses a graph of a newer format. A step that cannot finish on this machine is left for another."""
    for format in range(revision.stored_format(graph), revision.FORMAT):
        if not _STEPS[format](graph, home):
            return
        revision.set_format(graph, format + 1)


def _take_in_models(graph: Graph, home: Path) -> bool:
    """Format 1 kept each model's files in the home folder of the machine that trained it."""
    for model in registry.models(graph):
        files = [home / "models" / model["id"] / name for name in ("model.json", "weights.safetensors")]
        if all(file.exists() for file in files):
            registry.store_files(graph, model["id"], registry.Files(*map(Path.read_bytes, files)))
    return all(model["usable"] for model in registry.models(graph) if model["current"])


_STEPS: dict[int, Callable[[Graph, Path], bool]] = {1: _take_in_models}
"""By the format that each starts from."""
