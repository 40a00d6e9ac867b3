"""One trained small case, one explorer and one browser serve all of these tests, so each tidies up."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

from app.workflows import loading, training
from app.workspace import Workspace
from tests.explorer import browsing

_PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def trained_home(small: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Workspace]:
    """The small case and `hostile/`, whose names are markup, on a local server of its own."""
    home = tmp_path_factory.mktemp("explorer")
    (home / "settings.toml").write_text('filter_columns = ["notice_period"]\n')
    workspace = Workspace(home)
    try:
        loading.load(workspace, [small, Path(__file__).parent / "hostile"])
        training.train(workspace)
        yield workspace
        workspace.graph.close()
    finally:
        workspace.server.stop()


@pytest.fixture
def home(trained_home: Workspace) -> Iterator[Workspace]:
    """The trained home. A test's shortlists and off-limits marks go when it ends."""
    yield trained_home
    trained_home.revive()
    trained_home.graph.write("MATCH ()-[entry:SHORTLISTED]->() DELETE entry")
    trained_home.graph.write("MATCH (company:Company) REMOVE company.off_limits")


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    if not browsing.CHROMIUM:
        pytest.skip(browsing.NO_BROWSER)
    expect.set_options(timeout=_PATIENCE_MS)
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def explorer(browser: Browser, trained_home: Workspace) -> Iterator[str]:
    """The running explorer's URL."""
    with browsing.serving(trained_home.home) as url:
        yield url


@pytest.fixture
def page(browser: Browser, explorer: str, home: Workspace) -> Iterator[Page]:
    """A new user's tab, for `visit(page, "/?job=j1")`. It must ask no other host, and cause no traceback."""
    log = home.home / "explorer.log"
    logged = len(log.read_text())
    with browser.new_context(base_url=explorer, viewport={"width": 1400, "height": 1400}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        requests: list[str] = []
        context.on("request", lambda request: requests.append(request.url))
        yield context.new_page()
    assert [url for url in requests if not url.startswith((explorer, "data:", "blob:"))] == []
    assert "Traceback" not in log.read_text()[logged:]
