"""The real explorer in a process of its own, and headless Chromium to use it with."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
NO_BROWSER = "No Chromium on PATH. Install it, or set CHROMIUM to a browser's path."
_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('h1')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


@contextmanager
def serving(home: Path, **environment: str) -> Iterator[str]:
    """Run `nearhire app` and yield its URL. Its output goes to `explorer.log` in the home."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-c",
        "from app.cli import main; main()",
        "--home",
        home,
        "app",
        f"--port={port}",
    ]
    url, log = f"http://127.0.0.1:{port}", home / "explorer.log"
    with log.open("a") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | environment)
    try:
        deadline = time.monotonic() + 90
        while not _answers(url):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield url
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def settle(page: Page) -> None:
    """Wait until the page has finished what the last action started."""
    for _ in range(2):  # one run may ask for another
        page.wait_for_timeout(250)
        page.wait_for_function(_IDLE)


def visit(page: Page, address: str) -> None:
    page.goto(address)
    settle(page)


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return bool(httpx.get(url, trust_env=False))
    return False
