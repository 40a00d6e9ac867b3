import pytest

from app.workflows import loading
from tests.app.quickly import quick


@pytest.fixture
def loaded(workspace, small):
    """The small case, in a home whose models train in a moment."""
    loading.load(workspace, [small])
    return quick(workspace)


@pytest.fixture
def update(loaded, tmp_path):
    def load(table, text):
        (tmp_path / f"{table}.csv").write_text(text)
        loading.load(loaded, [tmp_path / f"{table}.csv"])

    return load
