"""Downloaded files, at `downloads/<source>/<hash>/<file>`, so that a new edition never overwrites the one in use.

A pinned file is found by its pin. For an unpinned one, `<file>.json` describes the edition that was last taken.
A file that the user pinned may exist nowhere else, so it lies under `pins/` instead.
"""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.files import file_sha256, replacing, write_json
from nameatlas.warehouse.sources.archives import keep_pinned_members
from nameatlas.warehouse.sources.completeness import describe_edition
from nameatlas.warehouse.sources.downloads import PassingFaultError, download, is_url
from nameatlas.warehouse.sources.pins import pin_file
from nameatlas.warehouse.sources.reading import LocalFile, read_file
from nameatlas.warehouse.sources.source import Edition, Source

_ABANDONED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Cache:
    source: Source
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "downloads" / self.source.id

    def last_taken(self, listed: Edition) -> Edition:
        """The edition to expect in the cache for a file that the catalogue or the user lists."""
        try:
            return listed if listed.pinned else Edition.model_validate_json(self._record(listed).read_bytes())
        except (FileNotFoundError, ValidationError):
            return listed

    def find(self, listed: Edition) -> LocalFile | None:
        """A corrupt file counts as none, so that it is downloaded again."""
        edition = self.last_taken(listed)
        path, as_download = self._path(edition), self._path(edition, self.folder)
        if not path.exists() and as_download.exists():  # version 0.1 kept every file there
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(as_download, path)
        if path.is_file() and file_sha256(path) == edition.sha256:
            return LocalFile(path, str(edition.sha256), edition)
        return None

    def get(self, listed: Edition) -> LocalFile:
        if found := self.find(listed):
            return found
        try:
            return _twice(self._fetch_pinned if listed.pinned else self.refresh, listed)
        except MissingInputError as error:
            if listed.pinned or not self.source.second_address:
                raise
            return self._get_copy(listed, error)

    def refresh(self, listed: Edition) -> LocalFile:
        """Asks for an unpinned file. The edition in use stays, unless the new one can be read and is whole."""
        held, known = self.find(listed), self.last_taken(listed)
        with self.incoming(listed.file) as draft:
            conditions = self._download(listed, draft, known.conditions if held else None)
            if held and conditions is None:
                return held
            taken = self.checked(draft, known, str(listed.url)).model_copy(update={"conditions": conditions})
            file = self.keep(draft, taken)
        write_json(self._record(listed), taken.model_dump())
        if held and held.sha256 != file.sha256:
            shutil.rmtree(held.path.parent, ignore_errors=True)
        return file

    def checked(self, draft: Path, known: Edition, origin: str, smaller: bool = False) -> Edition:
        """Reads a new file and describes it. `smaller` vouches that it is whole, whatever its size."""
        sha256 = file_sha256(draft)
        expected = Edition(file=draft.name, sha256=sha256) if smaller else known
        rows = read_file(self.source, LocalFile(draft, sha256, expected, origin))
        # The same bytes from a mirror can still be had from where they came from.
        url = origin if is_url(origin) else known.url if sha256 == known.sha256 else None
        return describe_edition(draft, rows.height, url)

    def keep(self, draft: Path, edition: Edition) -> LocalFile:
        path = self._path(edition)
        with replacing(path) as beside:
            shutil.move(draft, beside)  # `downloads/` may be a link to another disk
        return LocalFile(path, str(edition.sha256), edition)

    @contextmanager
    def incoming(self, name: str) -> Iterator[Path]:
        """A scratch path with the file's own name, which readers go by."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for left in self.folder.glob(".incoming-*"):
            with suppress(FileNotFoundError):
                if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(left)
        with tempfile.TemporaryDirectory(prefix=".incoming-", dir=self.folder) as scratch:
            yield Path(scratch) / name

    def _fetch_pinned(self, pin: Edition) -> LocalFile:
        with self.incoming(pin.file) as draft:
            self._download(pin, draft)
            if (found := file_sha256(draft)) == pin.sha256:
                return self.keep(draft, pin)
        raise NameAtlasError(
            f"source {self.source.id}: {pin.url} doesn't match its pin (SHA-256 {found}, expected {pin.sha256}). "
            f"If it is a new edition, take it with `nameatlas sources update {self.source.id}`"
        )

    def _get_copy(self, listed: Edition, first: MissingInputError) -> LocalFile:
        try:
            return _twice(self._fetch_copy, listed)
        except MissingInputError as second:
            kind = type(first if isinstance(first, PassingFaultError) else second)
            raise kind(f"{first}; and at its second address, {second}") from second

    def _fetch_copy(self, listed: Edition) -> LocalFile:
        url = str(self.source.second_address)
        with self.incoming(listed.file) as draft:
            download(url, draft, f"{self.source.id}/{listed.file}")
            if pin := self.source.second_address_hash:
                keep_pinned_members(draft, self.source.layout.part, pin)
            file = self.keep(draft, self.checked(draft, listed, url))
        write_json(self._record(listed), file.known.model_dump())
        return file

    def _download(self, edition: Edition, to: Path, conditions: dict[str, str] | None = None) -> dict[str, str] | None:
        if edition.url is None:
            raise MissingInputError(f"{edition.file} was pinned from a local file, and its copy is gone or damaged")
        return download(edition.url, to, f"{self.source.id}/{edition.file}", conditions)

    def _path(self, edition: Edition, folder: Path | None = None) -> Path:
        in_catalogue = {(each.url, each.sha256) for each in self.source.files if each.pinned}
        is_own = edition.pinned and (edition.url, edition.sha256) not in in_catalogue
        folder = folder or (pin_file(self.source, self.home).with_suffix("") if is_own else self.folder)
        return folder / str(edition.sha256)[:16] / edition.file

    def _record(self, listed: Edition) -> Path:
        return self.folder / f"{listed.file}.json"


def _twice(fetch: Callable[[Edition], LocalFile], listed: Edition) -> LocalFile:
    """A server that gives no length can cut a download short without any error, so a bad file is asked for again."""
    for _ in range(2):
        try:
            return fetch(listed)
        except MissingInputError:
            raise
        except NameAtlasError as error:
            fault = error
    # A publisher may change an unpinned file in any way. That shouldn't stop a first build, as a broken pin does.
    raise fault if listed.pinned else MissingInputError(f"its download can't be used: {fault}")
