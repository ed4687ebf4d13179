"""Any list that a `Layout` describes: delimited text, a workbook or JSON records, zipped or not."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from nameatlas.warehouse.formats.user_tables import below_header, columns_like, find_column, without_empty_rows
from nameatlas.warehouse.sources.readers.parts import parts
from nameatlas.warehouse.sources.readers.values import numbers, sexes
from nameatlas.warehouse.sources.source import Layout, Source

_LETTERS = {"M": "M", "F": "F"}


def read_table(path: Path, source: Source) -> pl.DataFrame:
    layout = source.layout
    frames = [rows for label, cells in parts(path, layout) for rows in _part_rows(label, cells, layout)]
    if not frames:
        raise ValueError(f"no file name, zip member or sheet in it matches {layout.sheet or layout.part}")
    return pl.concat(frames, how="diagonal_relaxed")


def _part_rows(label: str, cells: pl.DataFrame, layout: Layout) -> Iterator[pl.DataFrame]:
    match = re.search(layout.part, label)
    in_label = match.groupdict() if match else {}
    table = _body(cells, layout)
    if table.is_empty():
        raise ValueError(f"{label} has no rows")
    for count, implied in _count_columns(table, layout):
        # In a column of one sex or year, an empty cell says that nobody was reported.
        rows = table.filter(pl.col(count).is_not_null()) if count and implied else table
        facts = _facts(rows, layout, count, in_label | implied)
        yield facts.with_columns(name=rows[find_column(rows, layout.name)])
        for spelling in _other_spellings(rows, layout):
            yield facts.with_columns(name=rows[spelling]).drop_nulls("name")


def _body(cells: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """The rows of the list under their headings, without titles, footnotes and the rows that `only` leaves out."""
    if layout.header:
        if cells.width < len(layout.header):
            raise ValueError(f"it should have the columns {', '.join(layout.header)}, but has only {cells.width}")
        table = cells.slice(layout.skip_rows).rename(dict(zip(cells.columns, layout.header, strict=False)))
    else:
        table = below_header(cells, list(filter(None, [layout.name, layout.sex, layout.count, layout.year])))
    table = without_empty_rows(table)
    if counts := [count for count, _ in _count_columns(table, layout) if count]:
        has_figure = table.select(pl.any_horizontal(pl.col(counts).is_not_null())).to_series()
        table = table.filter(has_figure.cum_sum(reverse=True) > 0)
    if layout.skip_names:
        table = table.remove(pl.col(find_column(table, layout.name)).str.contains(layout.skip_names))
    return table.filter(True, *(pl.col(find_column(table, column)) == value for column, value in layout.only.items()))


def _count_columns(table: pl.DataFrame, layout: Layout) -> list[tuple[str | None, dict[str, str]]]:
    """Each column of counts, with the sex or year that its heading implies."""
    if layout.count_by_sex:
        return [(find_column(table, column), {"sex": sex}) for sex, column in layout.count_by_sex.items()]
    if layout.count_by_year:
        years = [column for column in table.columns if re.fullmatch(r"\d{4}", column)]
        return [(year, {"year": year}) for year in years or [find_column(table, "a year")]]
    return [(layout.count and find_column(table, layout.count), {})]


def _other_spellings(table: pl.DataFrame, layout: Layout) -> list[str]:
    if not layout.other_spellings:
        return []
    find_column(table, layout.other_spellings)
    return [each for each in columns_like(table, layout.other_spellings) if each != find_column(table, layout.name)]


def _facts(rows: pl.DataFrame, layout: Layout, count: str | None, implied: dict[str, str]) -> pl.DataFrame:
    def text(fact: str, column: str | None) -> pl.Series:
        return (
            rows[find_column(rows, column)] if column else pl.Series(fact, [implied[fact]]).new_from_index(0, len(rows))
        )

    facts = {"sex": sexes(text("sex", layout.sex), layout.sexes or _LETTERS)}
    if count:
        people = numbers(rows[count], pl.Int64, layout.suppressed) / layout.counted_times
        facts["count"] = people.ceil().cast(pl.Int64)
    if layout.year or "year" in implied:
        facts["birth_year"] = numbers(text("year", layout.year), pl.Int16, layout.no_year)
    if layout.percent:
        facts["share"] = numbers(text("share", layout.percent), pl.Float64) / 100
    return pl.DataFrame(facts)
