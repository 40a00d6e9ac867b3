"""Clearing the home folder's own files of people who are no longer in the graph."""

import shutil
from pathlib import Path

from app.workflows import models
from app.workspace import Workspace
from graphdb import export
from graphdb.folders import staging
from graphdb.mentions import Identity
from graphdb.schema import MEMBER, NODE_TYPES
from ml.text.cache import TextCache


def redact_logs(workspace: Workspace, person: Identity) -> None:
    """Neo4j's logs can quote a value in an error. They keep their length, as the server has them open."""
    folder, pattern = workspace.home / "neo4j", person.pattern()
    for log in filter(Path.is_file, [*folder.glob("*.log"), *folder.glob("logs/*")]):
        with log.open("r+b") as file:
            text = file.read().decode(errors="surrogateescape")
            redacted, found = pattern.subn(lambda term: "*" * len(term[0].encode()), text)
            if found:
                file.seek(0)
                file.write(redacted.encode(errors="surrogateescape"))


def clear(workspace: Workspace) -> list[str]:
    """Hold the home's lock. Returns a note on each thing that is the user's to clear."""
    home, texts = workspace.home, workspace.cache / "text.sqlite"
    if texts.exists():  # encoding everyone's text again would take minutes
        TextCache(texts).keep_only(_texts(workspace))
    rebuilt = [path for path in workspace.cache.glob("*") if not path.name.startswith(texts.name)]
    demo_tables = [home / "sample"] if home.name == "demo" and (home / "loaded").exists() else []
    for path in (*rebuilt, *demo_tables, home / "rejects.csv"):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    if server := workspace.server:
        with server.locked(), staging(server.folder):  # clears what a killed import or restore left
            pass

    notes = [
        f"{copy} is an older copy of the data, left by an earlier release. Delete it."
        for copy in (*home.glob("neo4j/data.previous-*"), *home.glob("models*"))
        if any(copy.glob("*"))
    ]
    if file := workspace.settings.fairness.demographics:
        notes.append(f"Remove their row from {home / file} yourself.")
    return notes


def _texts(workspace: Workspace) -> set[str]:
    """The titles and full texts that the models would encode now."""
    from ml.snapshot import describe  # imports torch, which a restore or an export need not wait for

    model = models.published(workspace)
    columns = (model.config if model else workspace.settings.matching).text.columns
    graph, texts = workspace.graph, set()
    for node in NODE_TYPES:
        for keys in export.pages(graph, node):
            for row in export.nodes(graph, node, keys, columns, {}):
                del row["key"]
                if node != MEMBER or row["listed"]:
                    described: dict = describe(**row)
                    texts |= {described["text"], *described["titles"]}
    return texts
