"""Rows on standard output: a table on a terminal, and CSV anywhere else."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

TERMINAL_ROWS = 200
_CELL_CHARACTERS = 2000
_NARROWEST_COLUMN = 12


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """A control character in a cell must not drive the terminal."""
    return re.sub(r"[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda mark: ascii(mark[0])[1:-1], text)


def print_rows(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if sys.stdout.isatty():
        show_rows(headings, rows)
        return
    rows = iter(rows)
    chunk: list[Sequence[Any]] = [headings, *islice(rows, 10_000)]
    while chunk:
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(chunk)
        sys.stdout.buffer.write(text.getvalue().encode())
        chunk = list(islice(rows, 10_000))
    sys.stdout.buffer.flush()


def print_steps(steps: Sequence[dict[str, Any]]) -> None:
    """An explanation. A terminal gets every row, since the last is the answer, and the details fold to its width."""
    if not sys.stdout.isatty():
        print_rows(list(steps[0]), (list(step.values()) for step in steps))
        return
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(heading, overflow="fold", no_wrap=heading != "detail") for heading in steps[0]), box=None)
    for step in steps:
        table.add_row(*map(_shown, step.values()))
    Console(markup=False, emoji=False, highlight=False).print(table)


def show_rows(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    first = [[_shown(cell) for cell in row] for row in islice(rows, TERMINAL_ROWS + 1)]
    _draw([_shown(heading) for heading in headings], first[:TERMINAL_ROWS])
    if len(first) > TERMINAL_ROWS:
        tell(f"These are the first {TERMINAL_ROWS} rows. Send the output to a file or a pipe to get them all.")


def _shown(cell: Any) -> str:
    text = "" if cell is None else printable(str(cell)[: _CELL_CHARACTERS + 1])
    return text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}…"


def _draw(headings: list[str], rows: list[list[str]]) -> None:
    """Columns that don't fit side by side continue below, each part led by the first column."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    widest = max(_NARROWEST_COLUMN, console.width // min(2, len(headings)) - 2)
    widths = [min(widest, max(map(cell_len, column))) + 2 for column in zip(headings, *rows, strict=True)]
    for number, part in enumerate(_parts(widths, console.width)):
        table = Table(*(Column(headings[at], overflow="fold", max_width=widest) for at in part), box=None)
        for row in rows:
            table.add_row(*(row[at] for at in part))
        console.print(*[""][:number], table)


def _parts(widths: list[int], room: int) -> list[list[int]]:
    parts = [[0]]
    for position in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[each] for each in parts[-1]) + widths[position] > room:
            parts.append([0])
        parts[-1].append(position)
    return parts
