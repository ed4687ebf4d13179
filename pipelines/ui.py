"""The Dagster web server and daemon, in one process, on the instance in the home folder."""

import logging
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dagster as dg
import uvicorn
from dagster._core.errors import DagsterUserCodeUnreachableError
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import ModuleTarget
from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
from dagster._utils.interrupts import setup_interrupt_handlers
from dagster_webserver.app import create_app_from_workspace_process_context
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from nameatlas.assets.release_assets import REPORTS_ROUTE
from nameatlas.pipelines.instance import open_instance
from nameatlas.pipelines.location import LOCATION, MODULE
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import REPORT, Archive
from nameatlas.warehouse.settings import Settings

HOST = "127.0.0.1"  # the UI has no login, and can launch runs
_PING_SECONDS = 15
_CLOSING_SECONDS = 2  # an open page never closes its connection


def serve(settings: Settings, port: int, module: str = MODULE) -> None:
    """`dagster dev` would do, but it can't serve the reports, and takes two more processes."""
    setup_interrupt_handlers()  # SIGTERM too stops the code server
    logging.basicConfig(level=logging.WARNING)
    with ExitStack() as stack:
        listener = stack.enter_context(_listening(port))
        print(f"Starting the Dagster UI at http://{HOST}:{port}. Stop it with Ctrl-C.", file=sys.stderr, flush=True)
        instance = stack.enter_context(open_instance(settings))
        target = ModuleTarget(
            module_name=module, attribute=None, working_directory=instance.root_directory, location_name=LOCATION
        )
        workspace = stack.enter_context(
            WorkspaceProcessContext(instance, target, dg.__version__, code_server_log_level="WARNING")
        )
        daemons = [stack.enter_context(daemon) for daemon in create_daemons_from_instance(instance)]
        stack.enter_context(DagsterDaemonController(workspace, daemons))
        stack.enter_context(_reviving_the_code_server(workspace))
        app = create_app_from_workspace_process_context(workspace)
        app.routes.insert(0, _reports(Archive(settings.home)))
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_CLOSING_SECONDS)
        uvicorn.Server(config).run([listener])


@contextmanager
def _reviving_the_code_server(workspace: WorkspaceProcessContext) -> Iterator[None]:
    """It ends itself if the machine sleeps for a minute, and no schedule or sensor runs without it."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_PING_SECONDS):
            if not _answers(workspace.get_current_workspace().code_location_entries[LOCATION].code_location):
                workspace.reload_code_location(LOCATION)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _answers(location: Any) -> bool:
    try:
        return bool(location and location.client.ping("ping"))
    except DagsterUserCodeUnreachableError:
        return False


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise NameAtlasError(f"port {port} can't be used ({error}): choose another with --port") from error


def _reports(archive: Archive) -> Route:
    def report(request: Request) -> Response:
        release = request.path_params["release"]
        if not (file := archive.folder(release) / REPORT).is_file():
            return PlainTextResponse(f"Release {release} is no longer kept.", 404)
        return FileResponse(file, headers={"Content-Security-Policy": "sandbox"})

    return Route(REPORTS_ROUTE + "/{release:int}", report)
