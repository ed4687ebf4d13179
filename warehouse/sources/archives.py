"""A zip of a git commit, whose members are fixed although its own bytes are not."""

import hashlib
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from nameatlas.warehouse.errors import NameAtlasError


def keep_pinned_members(archive: Path, part: str, pin: str) -> None:
    """Rewrites the zip to hold only the members that match `part`, which must have the hash `pin`."""
    try:
        members = read_members(archive, part)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise NameAtlasError(f"the zip is damaged or cut short ({error})") from error
    if (found := members_hash(members)) != pin:
        raise NameAtlasError(f"the zip's files don't match their pin (SHA-256 {found}, expected {pin})")
    with zipfile.ZipFile(archive, "w") as rewritten:
        for name, content in members.items():
            rewritten.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_members(archive: Path, part: str) -> dict[str, bytes]:
    """By file name, in order, and with even line ends, since git may change those."""
    with zipfile.ZipFile(archive) as zipped:
        paths = {PurePosixPath(path).name: path for path in zipped.namelist() if re.search(part, path)}
        return {name: b"\n".join(zipped.read(paths[name]).splitlines()) + b"\n" for name in sorted(paths)}


def members_hash(members: dict[str, bytes]) -> str:
    return hashlib.sha256(b"".join(name.encode() + b"\n" + content for name, content in members.items())).hexdigest()
