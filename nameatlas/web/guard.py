"""Keeps the page to itself: other sites can't use it, and it loads nothing from them."""

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

POLICY = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or the scripts of an older version would outlive an upgrade
}


class SameOriginGuard(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        own = f"{request.url.scheme}://{request.url.netloc}"
        # Browsers name the origin of every write. A request without one comes from a program of the user's.
        if request.headers.get("origin", own) != own:
            return PlainTextResponse("requests from other origins are refused", 403)
        response = await call_next(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response
