"""The web application, and serving it to this computer."""

import socket
import sys
from importlib.resources import files
from pathlib import Path

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.web import name_routes, ranker_routes
from nameatlas.web.guard import SameOriginGuard

HOST = "127.0.0.1"
STATIC = Path(__file__).parent / "static"
PLOTS = files("nameatlas.models.plots")  # the saved world map shares some files with the page
LARGEST_BODY = 16 * 1024


def create_app(settings: Settings) -> Starlette:
    plotly = str(files("plotly") / "package_data" / "plotly.min.js")
    app = Starlette(
        routes=[
            Route("/", lambda request: FileResponse(STATIC / "index.html")),
            Route(name_routes.PLOTLY_PATH, lambda request: FileResponse(plotly)),
            Route("/static/steps.js", lambda request: FileResponse(str(PLOTS / "steps.js"))),
            Route("/static/steps.css", lambda request: FileResponse(str(PLOTS / "steps.css"))),
            Mount("/static", StaticFiles(directory=STATIC)),
            *name_routes.ROUTES,
            *ranker_routes.ROUTES,
        ],
        middleware=[
            # Another site can point a name of its own at this address, and would then count as the same origin.
            Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"]),
            Middleware(SameOriginGuard),
        ],
        exception_handlers={NameAtlasError: _refusal, ValidationError: _refusal},
        max_body_size=LARGEST_BODY,
    )
    app.state.settings = settings
    return app


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        part = ".".join(map(str, problem["loc"])) or "the request"
        if problem["type"] == "string_too_long":
            return PlainTextResponse(f"{part} can have at most {problem['ctx']['max_length']} characters", 400)
        return PlainTextResponse(f"{part}: {problem['msg']}", 400)
    return PlainTextResponse(str(error), 400)


def serve(settings: Settings, port: int) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise NameAtlasError(f"can't listen on port {port}: {error.strerror}. Choose another with --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or every answer waits 40 ms for an ACK
    print(f"Open http://{HOST}:{listener.getsockname()[1]} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(create_app(settings), log_level="warning")).run([listener])
