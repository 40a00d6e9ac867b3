"""Who may reach the explorer."""

import socket
from collections.abc import Callable
from pathlib import Path

import httpx
import psutil
import pytest
from playwright.sync_api import Browser, expect

from app.workspace import Workspace
from tests.explorer.browsing import serving

_UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def status(url: str, **headers: str) -> int:
    return httpx.get(url, headers=headers, trust_env=False).status_code


def test_another_address_needs_sign_in(run_cli: Callable) -> None:
    result = run_cli("app", "--address", "0.0.0.0")
    assert result.code == 1
    assert "NEARHIRE_APP_PASSWORD" in result.stderr


def test_a_port_in_use_is_a_message(run_cli: Callable) -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_cli("app", "--port", taken.getsockname()[1])
    assert result.code == 1
    assert "--port" in result.stderr


def test_it_listens_on_loopback_and_answers_only_its_own_pages(explorer: str) -> None:
    port = httpx.URL(explorer).port
    sockets = [one for child in psutil.Process().children() for one in child.net_connections()]
    assert {one.laddr.ip for one in sockets if one.laddr.port == port} == {"127.0.0.1"}

    stream = f"{explorer}/_stcore/stream"
    assert status(stream, **_UPGRADE, Origin=explorer) == 101
    assert status(stream, **_UPGRADE, Origin="http://127.0.0.1:1") == 403
    assert status(stream, **_UPGRADE, Host=f"rebound.example:{port}") == 403
    assert status(explorer, Host=f"rebound.example:{port}") == 403
    assert status(explorer, Host=f"localhost:{port}") == 200


def test_the_password_guards_everything_and_is_asked_once(browser: Browser, tmp_path: Path) -> None:
    with (
        serving(tmp_path, NEARHIRE_APP_PASSWORD="correct hörse") as url,
        browser.new_context(base_url=url) as context,
    ):
        assert status(f"{url}/media/list.csv") == 401
        assert status(f"{url}/_stcore/stream", **_UPGRADE) == 403

        page = context.new_page()
        page.goto("/?job=j1")
        page.get_by_label("Password").fill("correct horse")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not the password.")
        page.get_by_label("Password").fill("correct hörse")
        page.keyboard.press("Enter")
        expect(
            page.get_by_role("heading", name="Data and models")
        ).to_be_visible()  # where an empty home begins

        page.goto("/data")
        expect(page.get_by_role("heading", name="Data and models")).to_be_visible()
    assert Workspace(tmp_path).server.is_new


def test_oidc_counts_as_sign_in(browser: Browser, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text('[auth]\nclient_id = "a"\ncookie_secret = "b"\n')
    with serving(tmp_path) as url, browser.new_context(base_url=url) as context:
        page = context.new_page()
        page.goto("/data")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        expect(page.get_by_text("Data and models")).to_have_count(0)
