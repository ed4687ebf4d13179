"""A text file as blocks of whole lines, so that its size doesn't matter."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, TextIO

BLOCK_CHARACTERS = 8_000_000
# A quote that is still open after this many lines is a stray one, as in: Bob "Jr
_LONGEST_CELL_LINES = 10_000


def open_text(file: BinaryIO, encoding: str | None) -> io.TextIOWrapper:
    return io.TextIOWrapper(file, encoding or _encoding_of(file), newline="")


def _encoding_of(file: BinaryIO) -> str | None:
    from bs4.dammit import UnicodeDammit

    start = file.read(BLOCK_CHARACTERS)
    whole_lines = start.rpartition(b"\n")[0] if len(start) == BLOCK_CHARACTERS else start
    file.seek(0)
    return UnicodeDammit(whole_lines or b" ", user_encodings=["utf-8", "windows-1252"]).original_encoding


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
        if quote:
            pieces += _until_closed(text, quote, sum(piece.count(quote) for piece in pieces))
        yield "".join(pieces)


def _until_closed(text: TextIO, quote: str, seen: int) -> Iterator[str]:
    lines = islice(iter(text.readline, ""), _LONGEST_CELL_LINES)
    while seen % 2 and (line := next(lines, "")):
        seen += line.count(quote)
        yield line
