"""What stands before every request to the explorer: checks of its host and origin, and the password."""

import asyncio
import secrets
import time
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
"""The browser itself refuses to fetch from any other host."""
_FORM = Path(__file__).with_name("signin.html").read_text("utf-8")
_SIGNED_IN_SECONDS = 12 * 3600
_LONGEST_FORM = 4096


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, password: str, any_host: bool) -> None:
        """Without `any_host`, a site that points its own name at 127.0.0.1 (DNS rebinding) is refused."""
        self._app, self._password, self._any_host = app, password.encode(), any_host
        self._cookie = f"nearhire-{secrets.token_hex(4)}"  # explorers on one host share their cookies
        self._expiries: dict[str, float] = {}
        self._guessing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        answer = self._app if scope["type"] == "lifespan" else await self._answer(scope, receive)
        await answer(scope, receive, with_policy)

    async def _answer(self, scope: Scope, receive: Receive) -> ASGIApp:
        connection = HTTPConnection(scope)
        is_ours = self._is_ours(connection)
        expiry = self._expiries.get(connection.cookies.get(self._cookie, ""), 0)
        if is_ours and (not self._password or time.time() < expiry):
            return self._app
        if scope["type"] == "websocket":
            return WebSocketClose()
        if not is_ours:
            return PlainTextResponse("The explorer does not answer to this host or origin.", 403)
        if scope["method"] == "POST":
            return await self._sign_in(Request(scope, receive))
        return HTMLResponse(_FORM, 401)

    def _is_ours(self, connection: HTTPConnection) -> bool:
        """Streamlit's own check trusts every local port, and asks an outside host for our address."""
        host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
        try:
            same_origin = origin is None or urlsplit(origin).netloc == host
            return same_origin and (self._any_host or is_loopback(urlsplit(f"//{host}").hostname or ""))
        except ValueError:
            return False

    async def _sign_in(self, request: Request) -> Response:
        short = int(request.headers.get("content-length", _LONGEST_FORM)) < _LONGEST_FORM
        form = parse_qs((await request.body()).decode(errors="replace")) if short else {}
        async with self._guessing:  # one wrong guess a second, from everyone together
            if not secrets.compare_digest(form.get("password", [""])[0].encode(), self._password):
                await asyncio.sleep(1)
                return HTMLResponse(_FORM.replace(" hidden>", ">"), 401)
        token = secrets.token_urlsafe()
        self._expiries[token] = time.time() + _SIGNED_IN_SECONDS
        url = request.url
        response = RedirectResponse(f"/{url.path.lstrip('/')}?{url.query}".rstrip("?"), 303)
        response.set_cookie(self._cookie, token, httponly=True, secure=url.scheme == "https")
        return response
