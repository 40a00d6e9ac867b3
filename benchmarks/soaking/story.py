"""The commands that are killed, in order, and the tables that they load."""

from functools import partial
from importlib import import_module

import pandas as pd

from app.settings import Settings
from app.workflows import database, loading, refreshing, training
from app.workspace import Workspace
from etl.options import LoadOptions
from etl.sample import simulate, sizes
from graphdb.bulk import writing
from ml.config import MatchingConfig
from ml.places.gazetteer import gazetteer
from ml.store import write_back

_SIZE = sizes.Size(120, 60, 40, 450, 600, 300, 30, 12, 2)


def prepare():
    """Make a small graph take many transactions, and load once what each forked command would."""
    writing.BATCH, write_back._ENTRIES = 100, 100
    import_module("transformers.models.bert.modeling_bert")
    import_module("transformers.models.auto.tokenization_auto")
    gazetteer()


def workspace(folder, embedding_size=8):
    brief = {"max_rounds": 1, "round_steps": 2}
    matching = MatchingConfig(
        location_filter=False,
        text={"title_encoder": MatchingConfig().text.token_encoder, "max_tokens": 32},
        whin=brief | {"size": embedding_size},
        csagnn=brief,
    )
    return Workspace(folder / "home", Settings(neo4j_uri=None, matching=matching, refresh={"max_change": 9}))


def write_tables(folder):
    """`update` adds people, closes jobs and opts a member out. `sync` then drops people and connections."""
    sizes.SIZES["soak"] = _SIZE
    tables = simulate("soak", 0)
    members, jobs = tables["members"], tables["jobs"]
    closed = jobs.loc[jobs["status"] == "open", "id"][:2]
    changed = tables | {
        "members": members.assign(discoverable=members["id"] != members["id"][50]),
        "jobs": jobs.assign(status=jobs["status"].mask(jobs["id"].isin(closed), "closed")),
    }
    versions = {
        "first": _without(tables, members["id"][-40:]),
        "update": changed,
        "sync": _without(changed | {"connections": tables["connections"][::2]}, members["id"][:20]),
    }
    for version, frames in versions.items():
        (folder / version).mkdir()
        for name, rows in frames.items():
            rows.to_csv(folder / version / f"{name}.csv", index=False)


def _without(tables, member_ids):
    def staying(rows):
        return rows[~rows.filter(["id", "member_id", "other_id"]).isin(list(member_ids)).any(axis=1)]

    return {name: staying(pd.DataFrame(rows)) for name, rows in tables.items()}


def _load(version, folder):
    options = LoadOptions(sync=version == "sync")
    loading.load(workspace(folder), [folder.parent / version], options, lambda _: True)


STAGES = {
    "first load": partial(_load, "first"),
    "train": lambda folder: training.train(workspace(folder)),
    "update": partial(_load, "update"),
    "refresh": lambda folder: refreshing.refresh(workspace(folder)),
    "backup": lambda folder: database.backup(workspace(folder), folder / "backup.zip", force=True),
    "sync": partial(_load, "sync"),
    "retrain": lambda folder: training.train(workspace(folder, embedding_size=12)),
    "restore": lambda folder: database.restore(workspace(folder), folder / "backup.zip", force=True),
}
QUICK = ("first load", "train", "retrain")
