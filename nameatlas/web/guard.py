"""Keeps the page to itself: other sites can't use it, and it loads nothing from them."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or the scripts of an older version would outlive an upgrade
}


class SameOriginGuard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refused = scope["type"] == "http" and _is_foreign(Headers(scope=scope))
        answer = PlainTextResponse("requests from other origins are refused", 403) if refused else self.app
        await answer(scope, receive, send_with_headers)


def _is_foreign(headers: Headers) -> bool:
    """Browsers name the origin of every write. A request without one comes from a program of the user's."""
    return headers.get("origin") not in (None, f"http://{headers['host']}")
