"""A PostgreSQL server of a test's own."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.toy_runs import eventually, free_port, running

PASSWORD = "hunter2"


def _program(name):
    """Debian keeps the server's programs off the PATH."""
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


@contextmanager
def postgres_server():
    """The URL of its first database, with the password that it asks for."""
    user, port = ("nobody" if os.geteuid() == 0 else None), str(free_port())  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        access = ["-U", "admin", "-A", "password", "--pwfile", "password"]
        subprocess.run([_program("initdb"), "-D", "data", *access, "-E", "UTF8", "--no-sync"], check=True, **options)
        server = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with running(server, **options) as process:
            ready = [_program("pg_isready"), "-h", "127.0.0.1", "-p", port, "-U", "admin", "-d", "postgres"]
            eventually(lambda: subprocess.run(ready, stdout=subprocess.DEVNULL).returncode == 0)
            yield f"postgresql://admin:{PASSWORD}@127.0.0.1:{port}/postgres"
            process.send_signal(signal.SIGQUIT)  # at once, with no checkpoint
            process.wait()
