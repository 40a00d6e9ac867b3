"""Neo4j's jars: downloaded once per user, and checked against `jars.sha256` before every run."""

import hashlib
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

import platformdirs
from filelock import FileLock

from graphdb import drafts
from graphdb.errors import NearhireError
from graphdb.progress import step

if TYPE_CHECKING:
    import httpx

VERSION = "5.26.30"
PINS = Path(__file__).with_name("jars.sha256")
_ATTEMPTS = 3


class Jar(NamedTuple):
    sha256: str
    path: str
    """Within a Maven repository."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def is_in(self, folder: Path) -> bool:
        file = folder / self.name
        return file.exists() and self.matches(file.read_bytes())


def library(mirror: str | None) -> Path:
    """The cache folder, with every pinned jar in it."""
    folder = platformdirs.user_cache_path("nearhire", appauthor=False) / f"neo4j-{VERSION}"
    fetch([Jar(*line.split()) for line in PINS.read_text().splitlines()], folder, mirror)
    return folder


def fetch(jars: list[Jar], folder: Path, mirror: str | None) -> None:
    """Download the jars that `folder` lacks or holds damaged. An interrupted run keeps its progress."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        if missing := [jar for jar in jars if not jar.is_in(folder)]:
            _download_all(missing, folder, mirror)


def _download_all(jars: list[Jar], folder: Path, mirror: str | None) -> None:
    # Imported here because every command imports this module, and only the first ever downloads.
    import httpx
    from jgo.constants import MAVEN_CENTRAL_URL

    with (
        step("Downloading Neo4j", len(jars)) as advance,
        httpx.Client(base_url=mirror or MAVEN_CENTRAL_URL, follow_redirects=True, timeout=30) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        try:
            for download in as_completed(pool.submit(_download, client, jar, folder) for jar in jars):
                download.result()
                advance(1)
        finally:
            pool.shutdown(cancel_futures=True)


def _download(client: "httpx.Client", jar: Jar, folder: Path) -> None:
    import httpx

    for _ in range(_ATTEMPTS):
        try:
            response = client.get(jar.path)
        except httpx.HTTPError as error:
            fault = str(error) or type(error).__name__
            continue
        if jar.matches(response.content):
            with drafts.replacing(folder / jar.name) as draft:
                draft.write_bytes(response.content)
            return
        fault = "its SHA-256 is not the pinned one" if response.is_success else f"HTTP {response.status_code}"
    raise NearhireError(
        f"Cannot download Neo4j's {jar.name} from {client.base_url.host}: {fault}. Check the network and "
        "try again, name a Maven mirror in NEARHIRE_SERVER__MIRROR, or your own Neo4j in NEARHIRE_NEO4J_URI."
    )
