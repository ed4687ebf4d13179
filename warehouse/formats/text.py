"""A text file as blocks of whole lines, so that its size doesn't matter."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO, TextIO

BLOCK_CHARACTERS = 8_000_000
NAME_IT = "name the file's encoding, such as cp1250, cp1251 or gbk, with --encoding (`encoding` for a team's list)"
LINE_END = re.compile(r"\r\n|\r|\n")
_WESTERN = "windows-1252"
# A quote that is still open after this many lines is a stray one, as in: Bob "Jr
_LONGEST_CELL_LINES = 10_000


class TextFile(io.TextIOWrapper):
    """Says on which line the encoding fails."""

    def __init__(self, file: BinaryIO, encoding: str) -> None:
        super().__init__(file, encoding, newline="")
        self._file = file

    def read(self, size: int | None = -1) -> str:
        with self._naming_the_line():
            return super().read(size)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        with self._naming_the_line():
            return super().readline(size)

    @contextmanager
    def _naming_the_line(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            line = _first_line_not_in(self.encoding, self._file)
            raise ValueError(f"line {line} is not {self.encoding}: mend it, or {NAME_IT}") from error


def assumed_encoding(file: BinaryIO) -> tuple[str, str | None]:
    """With a word of warning unless it is Unicode, since any bytes read as some single-byte encoding."""
    from bs4.dammit import UnicodeDammit

    start = file.read(BLOCK_CHARACTERS)
    whole_lines = start[: max(start.rfind(b"\n"), start.rfind(b"\r"))] if len(start) == BLOCK_CHARACTERS else start
    encoding = UnicodeDammit(whole_lines or b" ", user_encodings=["utf-8", _WESTERN]).original_encoding or ""
    file.seek(0)
    if encoding.startswith("utf"):
        return encoding, None
    line = _first_line_not_in("utf-8", file)
    if encoding != _WESTERN:
        raise ValueError(
            f"line {line} is not UTF-8, and as {_WESTERN} its names would look garbled. Mend that line, or {NAME_IT}"
        )
    return encoding, f"line {line} is not UTF-8, so the file was read as {_WESTERN}"


def _first_line_not_in(encoding: str, file: BinaryIO) -> int:
    file.seek(0)
    lines = io.TextIOWrapper(file, encoding, errors="replace")
    number = next((number for number, line in enumerate(lines, 1) if "\ufffd" in line), 1)
    lines.detach().seek(0)
    return number


def rewind(text: TextIO) -> bool:
    """Goes to the first character, and says whether a byte order mark came before it."""
    text.seek(0)
    if not (marked := text.read(1) == "\ufeff"):
        text.seek(0)
    return marked


def blocks(text: TextIO, quote: str | None = None) -> Iterator[str]:
    """With a `quote`, no block ends inside a quoted cell."""
    while block := text.read(BLOCK_CHARACTERS):
        pieces = [block, text.readline()]
        if quote and any(quote in piece for piece in pieces):
            pieces += _until_closed(text, quote, sum(piece.count(quote) for piece in pieces))
        yield "".join(pieces)


def _until_closed(text: TextIO, quote: str, seen: int) -> Iterator[str]:
    lines = islice(iter(text.readline, ""), _LONGEST_CELL_LINES)
    while seen % 2 and (line := next(lines, "")):
        seen += line.count(quote)
        yield line
