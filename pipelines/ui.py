"""The Dagster web server and daemon, on the instance in the home folder."""

import glob
import os
import socket
import sys
from typing import NoReturn

from nameatlas.pipelines.instance import instance_folder
from nameatlas.pipelines.location import LOCATION, MODULE
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import write_json
from nameatlas.warehouse.settings import Settings

HOST = "127.0.0.1"  # the UI has no login, and can launch runs
# `dg dev`, which Dagster recommends instead, needs a project folder and another package.
_SUPERSEDED = "ignore:Function `dev_command` is superseded"


def serve(settings: Settings, port: int, module: str = MODULE) -> NoReturn:
    if glob.has_magic(str(settings.home)):
        raise NameAtlasError(
            f"Dagster can't read its configuration under {settings.home}: avoid [, * and ? in the path"
        )
    _require_free(port)
    folder = instance_folder(settings)
    # The checkout's workspace.yaml isn't there after an install from a wheel.
    location = {"module_name": module, "location_name": LOCATION, "working_directory": str(folder)}
    write_json(folder / "workspace.yaml", {"load_from": [{"python_module": location}]})
    print(f"Starting the Dagster UI at http://{HOST}:{port}. Stop it with Ctrl-C.", file=sys.stderr, flush=True)
    options = [
        "--workspace",
        str(folder / "workspace.yaml"),
        "--host",
        HOST,
        "--port",
        str(port),
        "--log-level=warning",
    ]
    environment = os.environ | {"DAGSTER_HOME": str(folder)}
    os.execve(sys.executable, [sys.executable, "-W", _SUPERSEDED, "-m", "dagster", "dev", *options], environment)


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise NameAtlasError(f"port {port} can't be used ({error}): choose another with --port") from error
