"""Every test that needs a database gets real Neo4j, in a temporary folder and never the user's own."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from app.cli import main
from app.workspace import Workspace
from graphdb.connection import Address, Graph
from graphdb.server import LocalServer
from tests import releases

for variable in [name for name in os.environ if name.upper().startswith("NEARHIRE_")]:
    del os.environ[variable]

# These servers live for seconds, too few for Java's optimising compiler to earn its cost.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")


class Result(NamedTuple):
    code: int
    stdout: str
    stderr: str


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--neo4j", metavar="VERSION", help="A later release to start as the user's own server. Needs Maven."
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """In a parallel run a folder's tests stay together, as they share servers and trained models."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


def _home_on(address: Address, home: Path) -> Workspace:
    """Its settings name that server as the user's own."""
    (home / "settings.toml").write_text(
        f'neo4j_uri = "{address.uri}"\nneo4j_password = "{address.password}"\n'
    )
    return Workspace(home)


@pytest.fixture(scope="session")
def small() -> Path:
    """Input tables of 11 members and 4 jobs."""
    return Path(__file__).parent / "cases" / "small"


@pytest.fixture(scope="session")
def new_server(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[[], LocalServer]]:
    """Starts an empty server of the release under test, which runs until the tests end."""
    version = pytestconfig.getoption("neo4j")
    jars = version and releases.jars_of(version, pytestconfig.cache.mkdir("maven"))
    with ExitStack() as running:

        def start() -> LocalServer:
            folder = tmp_path_factory.mktemp("neo4j")
            server = releases.LaterRelease(folder, jars) if jars else LocalServer(folder)
            running.callback(server.stop)
            server.start()
            return server

        yield start


@pytest.fixture(scope="session")
def server(new_server: Callable[[], LocalServer]) -> LocalServer:
    """One running server for the whole test run."""
    return new_server()


@pytest.fixture
def workspace(server: LocalServer, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Workspace]:
    """A fresh home whose settings name the shared server, emptied, as the user's own."""
    workspace = _home_on(address := server.start(), tmp_path_factory.mktemp("home"))
    with closing(Graph(address)) as graph:
        graph.write("MATCH (n) DETACH DELETE n")
        for index in graph.read("SHOW VECTOR INDEXES YIELD name"):
            graph.write(f"DROP INDEX `{index['name']}`")
    yield workspace
    workspace.close()


@pytest.fixture
def graph(workspace: Workspace) -> Graph:
    return workspace.graph


@pytest.fixture
def local_workspace(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Workspace]:
    """A fresh home with a local server of its own, not yet started. A start takes seconds."""
    workspace = Workspace(tmp_path_factory.mktemp("home"))
    yield workspace
    workspace.close()
    workspace.server.stop()


@pytest.fixture
def run_cli(workspace: Workspace, monkeypatch: pytest.MonkeyPatch) -> Callable[..., Result]:
    """Run `nearhire ARGUMENTS` in this process, in `workspace`'s home unless `home=` names another."""

    def run(*arguments: object, home: Path = workspace.home) -> Result:
        monkeypatch.setattr(sys, "argv", ["nearhire", "--home", str(home), *map(str, arguments)])
        with (
            redirect_stdout(io.StringIO()) as stdout,
            redirect_stderr(io.StringIO()) as stderr,
            pytest.raises(SystemExit) as ended,
        ):
            main()
        return Result(ended.value.code or 0, stdout.getvalue(), stderr.getvalue())

    return run


@pytest.fixture(scope="session")
def trained(
    small: Path, request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Workspace]:
    """The small case, loaded and trained under default settings on a server of its own. Only read it."""
    from app.workflows import loading, training

    home = tmp_path_factory.mktemp("trained")
    later = request.config.getoption("neo4j") and request.getfixturevalue("new_server")()
    workspace = _home_on(later.start(), home) if later else Workspace(home)
    try:
        loading.load(workspace, [small])
        training.train(workspace)
        yield workspace
    finally:
        (later or workspace.server).stop()
