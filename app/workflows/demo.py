"""The demo: a synthetic labour market, loaded and trained in a home of its own."""

from pathlib import Path

from app.settings import default_home
from app.workflows import loading, models
from app.workspace import Workspace
from etl.sample import write_sample


def prepare(home: Path | None) -> Workspace:
    """Do whatever an earlier run has not done, under `home`, and return the demo's workspace."""
    demo = Workspace((home or default_home()) / "demo")
    demo.settings = demo.settings.model_copy(update={"neo4j_uri": None})
    loaded = demo.home / "loaded"
    if not loaded.exists() or demo.is_new:
        write_sample("small", 0, demo.home / "sample", overwrite=True)
        loading.load(demo, [demo.home / "sample"])
        loaded.touch()
    if not models.published(demo):
        from app.workflows import training

        training.train(demo)
    return demo
