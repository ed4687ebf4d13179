"""Every layout of WIPO's World Gender Name Dictionary, told apart by its header; commas or tabs, gzipped or not."""

import gzip
import tomllib
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

import polars as pl

from nameatlas.warehouse.sources.readers.values import numbers, refuse_values, sexes
from nameatlas.warehouse.sources.source import Source

SUFFIXES = (".csv", ".tab", ".tsv", ".gz")
_COLUMNS = {"name", "code", "gender", "wgt", "nobs", "src", "gchar12", "gchar1", "gchar2", "gender_concordance"}


def read_wgnd(path: Path, source: Source) -> pl.DataFrame:
    codes = _codes()
    table = _one_vote_a_row(_cells(path))
    rows = {"name": table["name"], "sex": sexes(table["gender"], codes["sexes"] | {"": "U"})}
    if "code" in table.columns:
        rows["country"] = table["code"].replace(codes["countries"]).replace("", None)
    if "wgt" in table.columns:
        # Stored as 32-bit floats, so a whole share can print as 1.0000001.
        shares = numbers(table["wgt"], pl.Float64, [""])
        refuse_values(table["wgt"], shares > 1.0001, "shares from 0 to 1")
        rows["share"] = shares.clip(upper_bound=1)
    if "src" in table.columns:
        rows["origin"] = table["src"].replace(codes["origins"])
    if "nobs" in table.columns:
        # Outside a country's own government lists, `nobs` counts listings rather than people.
        is_census = table["src"].str.contains("^[A-Z]{2}_gov$")
        people = pl.when(is_census).then(numbers(table["nobs"], pl.Float64, [""]))
        rows["count"] = pl.select(people.round()).to_series()
    return pl.DataFrame(rows)


def lists_drawn_on(source: Source) -> list[tuple[str, str]]:
    """Each origin of a compilation's rows, or "" for none, with a list of the catalogue that is among their sources."""
    if source.reader != "wgnd":
        return []
    return [*(("", upstream) for upstream in source.compiled_from), *_codes()["includes"].items()]


@cache
def _codes() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "wgnd.toml").read_text(encoding="utf-8"))


def detail(path: Path) -> tuple[bool, bool, int]:
    """Orders the files of a folder by how much their layout tells: the list behind each row, then the country."""
    header = b""
    # A damaged file is reported when it is read.
    with suppress(OSError, EOFError, zlib.error), _open(path) as file:
        header = file.readline()
    return b"src" in header, b"code" in header, path.stat().st_size


def _open(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def _cells(path: Path) -> pl.DataFrame:
    with _open(path) as file:
        data = file.read()
    has_tabs = b"\t" in data[: data.find(b"\n")]
    table = _dataverse_tabs(data) if has_tabs else pl.read_csv(data, infer_schema=False)
    _check_header(table.columns)
    return table.with_columns(pl.all().replace("", None))


def _dataverse_tabs(data: bytes) -> pl.DataFrame:
    """Dataverse quotes every string, and escapes a quote inside one with a backslash."""
    table = pl.read_csv(data, separator="\t", quote_char=None, infer_schema=False)
    unquoted = pl.all().str.strip_prefix('"').str.strip_suffix('"').str.replace_all('\\"', '"', literal=True)
    return table.select(unquoted).rename(lambda heading: heading.strip('"'))


def _check_header(columns: list[str]) -> None:
    """Most columns are optional, so a renamed one shows only as a heading that no layout has."""
    required = {"name", "gender", *(["src", "nobs", "wgt", "code"] if {"src", "nobs"} & set(columns) else [])}
    has_votes = any(column.startswith("src_") for column in columns)
    unknown = [] if has_votes else [column for column in columns if column not in _COLUMNS]
    if missing := sorted((required | {"code"} if has_votes else required) - set(columns)):
        raise ValueError(f"it has no column {missing[0]!r}, only {', '.join(map(repr, columns[:12]))}")
    if unknown:
        raise ValueError(f"no WGND layout has a column {unknown[0]!r}: the header is {', '.join(columns)}")


def _one_vote_a_row(table: pl.DataFrame) -> pl.DataFrame:
    """`wgnd_source` has a column for each list that it was compiled from."""
    if lists := [column for column in table.columns if column.startswith("src_")]:
        votes = table.drop("gender").unpivot(lists, index=["name", "code"], variable_name="src", value_name="gender")
        return votes.drop_nulls("gender")
    return table
