"""What every request passes first: who may ask, and how much."""

import base64
import binascii
import hmac
import re

from fastapi import Response
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citemesh.web.errors import reported
from citemesh.web.problems import problem
from citemesh.web.settings import BODY_BYTES, UPLOAD_BYTES, is_loopback

UPLOAD_PATH = "/api/batches"
_REPLY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = UPLOAD_BYTES if scope["path"] == UPLOAD_PATH else BODY_BYTES
        too_large = f"the request is over the limit of {limit >> 20} MB; send it in parts"
        size, has_begun = 0, False

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                message["headers"], has_begun = [*message["headers"], *_REPLY_HEADERS], True
            await send(message)

        refusal = self._refusal(scope, headers)
        if not refusal and int(headers.get("content-length", 0)) > limit:
            refusal = problem(413, too_large)
        try:
            await (refusal or self._app)(scope, receive_within_limit, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            reply = problem(500, str(reported(error)))
            if not has_begun:
                await reply(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        host = re.sub(r":\d+$", "", headers.get("host", "")).strip("[]").lower()
        # A site can point its own name at this machine. It cannot know the token.
        if not self._token and not is_loopback(host):
            return problem(403, "this server answers to localhost; to use other names, set a token")
        if _is_from_another_site(scope, headers):
            return problem(403, "pages of other sites may not use this server")
        is_open = not self._token or scope["path"] == "/health"
        if not is_open and not hmac.compare_digest(_token_in(headers), str(self._token).encode()):
            challenge = {"WWW-Authenticate": 'Basic realm="citemesh", charset="UTF-8"'}
            detail = "send the server's token as a bearer token, or as the password of any user"
            return problem(401, detail, challenge)
        return None


def _is_from_another_site(scope: Scope, headers: Headers) -> bool:
    if (scope["method"], scope["path"]) == ("GET", "/"):  # Anyone may link to the page.
        return False
    if site := headers.get("sec-fetch-site"):  # It stays true behind a proxy that rewrites Host.
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _token_in(headers: Headers) -> bytes:
    scheme, _, given = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        try:
            return base64.b64decode(given).partition(b":")[2]
        except binascii.Error:
            return b""
    return given if scheme.lower() == b"bearer" else b""
