"""What training, refreshing and restoring share: the lease, the run's record, and scoring into the graph."""

import hashlib
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from app.workflows import models
from app.workspace import Workspace
from graphdb import census, embeddings, loads, registry, revision, runs
from graphdb.connection import Row
from graphdb.errors import NearhireError
from graphdb.lease import Lease
from graphdb.progress import step
from graphdb.schema import STORED_LISTS
from ml.config import MatchingConfig
from ml.matcher import Matcher
from ml.renewal.ledger import Ledger
from ml.renewal.scoring import score
from ml.store.write_back import Stored


class Outcome(StrEnum):
    unchanged = "unchanged"
    rescored = "rescored"
    trained = "trained"
    rejected = "rejected"
    """A new model was worse, so the lists were brought up to date with the current one."""
    restored = "restored"
    failed = runs.FAILED


@dataclass
class Summary:
    outcome: Outcome = Outcome.failed
    reason: str | None = None
    """Why it trained, or why it failed."""
    model_version: str | None = None
    seconds: float = 0
    lists_ranked: int = 0
    lists_written: int = 0
    embeddings_written: int = 0
    overlap: float | None = None
    new_ndcg: float | None = None
    current_ndcg: float | None = None


@dataclass(frozen=True)
class Run:
    workspace: Workspace
    lease: Lease
    token: str
    """The graph's revision before the run read it."""
    summary: Summary

    def publish(self, matcher: Matcher, version: str, *, exact: bool = False, **facts: object) -> None:
        """Score, and write what has moved. The `Model` node is last, so a run cut short is done again."""
        workspace, graph, summary = self.workspace, self.lease.graph, self.summary
        config, fingerprint = matcher.material.config, matcher.snapshot.fingerprint
        current = models.published(workspace)
        old = None
        if current and not exact:
            old = Ledger.load(self._ledger_file(version, config, current.fingerprint))
        ids = {node: table["id"].tolist() for node, table in matcher.snapshot.nodes.items()}
        with ThreadPoolExecutor(1) as background:
            reading = background.submit(Stored.read, graph, ids, version)
            scoring = score(matcher, old, workspace.settings.refresh)
        stored = reading.result()
        vectors = {node: matcher.scene.embeddings(node).cpu().numpy() for node in ids}
        scoring.ledger.save(ledger := self._ledger_file(version, config, fingerprint))

        summary.model_version = version
        summary.lists_ranked, summary.overlap = scoring.ranked, round(scoring.overlap, 3)
        summary.embeddings_written = stored.write_embeddings(self.lease, vectors, scoring.tolerance)
        summary.lists_written = stored.write_lists(self.lease, scoring.lists, scoring.tolerance)
        with step("Indexing the embeddings"):
            embeddings.await_indexes(graph)
        if not registry.files(graph, version):
            registry.store_files(graph, version, registry.Files(*matcher.model.to_bytes()))
        properties: Row = facts | {
            "config": config.model_dump_json(),
            "report": matcher.model.card.report.model_dump_json(),
            "revision": self.token,
            "fingerprint": fingerprint,
            "entries": stored_entries(workspace),
        }
        registry.make_current(self.lease, version, properties)
        for other in set(ledger.parent.iterdir()) - {ledger}:
            other.unlink()

    def _ledger_file(self, version: str, config: MatchingConfig, fingerprint: str) -> Path:
        name = hashlib.blake2b(f"{version} {config} {fingerprint}".encode(), digest_size=16).hexdigest()
        return self.workspace.cache / "ledger" / f"{name}.safetensors"


@contextmanager
def recorded(workspace: Workspace, command: str, wait: float | None = None) -> Iterator[Run]:
    """A run that no other overlaps, and whose summary ends up in the graph. It refuses half a load."""
    if workspace.is_new:
        raise NearhireError(f"There is no data in {workspace.home} yet. Run `nearhire load` first.")
    with workspace.publishing(wait) as lease:
        started, summary = time.monotonic(), Summary()
        runs.begin(lease, command, socket.gethostname())
        try:
            if unfinished := loads.unfinished(lease.graph):
                raise NearhireError("\n".join(map(str, unfinished)))
            yield Run(workspace, lease, revision.current(workspace.graph), summary)
        except Exception as error:
            summary.outcome, summary.reason = Outcome.failed, str(error)
            with suppress(NearhireError):  # the next run then records this one as interrupted
                if lease.graph.answers():
                    runs.end(lease, asdict(summary))
            raise
        summary.seconds = round(time.monotonic() - started, 1)
        runs.end(lease, asdict(summary))


def stored_entries(workspace: Workspace) -> int:
    return sum(census.links(workspace.graph, relation) for relation in STORED_LISTS)
