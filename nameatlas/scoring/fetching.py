"""A release at an https URL, which is downloaded once, and kept only if it proves whole."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import duckdb

from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256, fingerprint, replacing

_ADDRESS = re.compile(r"(?P<url>https://[^#]+)(?:#sha256=(?P<sha256>[0-9a-f]{64}))?", re.IGNORECASE)


def fetched(address: str, folder: Path) -> Path:
    """The address may end in `#sha256=` and the file's hash."""
    parts = _ADDRESS.fullmatch(address.strip())
    if not parts:
        raise NameAtlasError("a release's URL starts with https://, and may end in #sha256= and 64 hexadecimal digits")
    url, sha256 = parts["url"], (parts["sha256"] or "").lower()
    path = folder / f"{sha256 or fingerprint(url)}.duckdb"
    if not path.is_file():
        _download_once(url, sha256, path)
    return path


def _download_once(url: str, sha256: str, path: Path) -> None:
    from filelock import FileLock

    from nameatlas.warehouse.sources.downloads import download

    shown = _without_secrets(url)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.is_file():
            return  # another process fetched it meanwhile
        with replacing(path) as draft:
            try:
                download(url, draft, shown, https_only=True)
            except NameAtlasError as error:
                raise NameAtlasError(str(error).replace(url, shown)) from None
            if sha256 and (found := file_sha256(draft)) != sha256:
                raise NameAtlasError(f"{shown} is not the file that its URL names: its SHA-256 is {found}")
            if not _is_whole_release(draft):
                raise NameAtlasError(f"{shown} is damaged, or is not a file that `nameatlas export` or a build wrote")


def _without_secrets(url: str) -> str:
    """A password or a signed query must not reach a log."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise NameAtlasError("the release's URL is not valid") from None
    return f"https://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _is_whole_release(path: Path) -> bool:
    """DuckDB checks each block's checksum as it reads it."""
    try:
        with connect(path) as release:
            release.execute("SELECT manifest FROM release_manifest")
            for (table,) in release.execute("SELECT table_name FROM duckdb_tables()").fetchall():
                release.table(table).aggregate("bit_xor(hash(COLUMNS(*)))").fetchall()
    except (NameAtlasError, duckdb.Error):
        return False
    return True
