"""What the rows work on, each made when a row first needs it and kept in one folder."""

import shutil
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from app.settings import Settings
from app.workspace import Workspace
from graphdb.schema import NODE_TYPES


@dataclass(frozen=True)
class Stage:
    folder: Path
    size: str
    device: str
    texts: Path | None
    pyg_python: Path | None
    patience: float

    @property
    def tables(self):
        from etl.sample import write_sample

        if not (tables := self.folder / "tables").exists():
            write_sample(self.size, 7, tables)
        return tables

    def workspace(self, name):
        return Workspace(self.folder / name, Settings().model_copy(update={"neo4j_uri": None}))

    @contextmanager
    def home(self, name, tables=None):
        """A new home with a server of its own, which holds `tables` if they are given."""
        from app.workflows import loading

        shutil.rmtree(self.folder / name, ignore_errors=True)
        with closing(self.workspace(name)) as workspace:
            try:
                if tables:
                    loading.load(workspace, [tables])
                yield workspace
            finally:
                workspace.server.stop()
                shutil.rmtree(workspace.home)

    def save_snapshot(self):
        """As Parquet files beside their encoded text. The models' rows need nothing else, and no database."""
        from ml.store.export import export_snapshot

        if not (saved := self.folder / "snapshot").exists():
            with self.home("source", self.tables) as workspace:
                snapshot = export_snapshot(workspace.graph)
            saved.mkdir()
            for node, table in snapshot.nodes.items():
                table.to_parquet(saved / f"{node.label}.parquet")
            for relation, links in snapshot.stated.items():
                links.to_parquet(saved / f"{relation.type}.parquet")

    def material(self, **settings):
        from ml.config import MatchingConfig
        from ml.material import Material
        from ml.neural.device import choose
        from ml.snapshot import STATED, Snapshot

        saved = self.folder / "snapshot"
        nodes = {node: pd.read_parquet(saved / f"{node.label}.parquet") for node in NODE_TYPES}
        for table in nodes.values():
            table[["titles", "locations"]] = table[["titles", "locations"]].map(list)
        snapshot = Snapshot(nodes, {r: pd.read_parquet(saved / f"{r.type}.parquet") for r in STATED})
        return Material(snapshot, MatchingConfig(**settings), saved / "text.sqlite", choose(self.device))
