"""Writing SQL: literals, Parquet scans, and the `.sql` files that lie beside the code that runs them."""

import glob
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path


def sql_text(value: object) -> str:
    """A string literal, for the places where DuckDB takes no parameter."""
    return "'" + str(value).replace("'", "''") + "'"


def cell_literal(cell: object) -> str:
    """A user's cell. Binding a parameter would make DuckDB import pandas and NumPy, which outlasts a look-up."""
    return sql_text("" if cell is None else str(cell).replace("\0", " "))


def parquet_scan(path: Path) -> str:
    """Reads that one file, even if a folder on its path has `[`, `*` or `=` in its name."""
    return f"read_parquet({sql_text(glob.escape(str(path)))}, hive_partitioning = false)"


def read_sql(beside: str, file: str, values: Mapping[str, object] | None = None) -> str:
    """The `file` beside a module's `__file__`, with each `{{name}}` filled in, escaped for a string literal."""
    template = Path(beside).with_name(file).read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: sql_text((values or {})[slot[1]])[1:-1], template)


def read_values(beside: str, file: str) -> dict[str, object]:
    """The values for `read_sql` in a TOML file, whose tables only group them."""
    tables = tomllib.loads(Path(beside).with_name(file).read_text(encoding="utf-8"))
    return {name: value for table in tables.values() for name, value in table.items()}
