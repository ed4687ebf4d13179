"""How a table or a model is declared. Schemas, checks, Dagster metadata and the data dictionary derive from this."""

from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

PRIVATE_PREFIX = "_na_"  # of the tables that only the scoring macros read


@dataclass(frozen=True)
class Column:
    name: str
    dtype: Any  # a Polars type; bare `pl.Array` leaves the width to the data
    meaning: str
    nullable: bool = False
    between: tuple[float | None, float | None] | None = None
    values: tuple[str, ...] = ()
    pattern: str | None = None
    # The input columns it is computed from, as "table.column". Left empty, it is the inputs' columns of this name.
    derived_from: tuple[str, ...] = ()

    def but(self, **changes: Any) -> "Column":
        return replace(self, **changes)


@dataclass(frozen=True)
class Artifact:
    """A folder of files that one step writes, such as a model in its native format."""

    name: str
    description: str


@dataclass(frozen=True)
class Table(Artifact):
    """An artifact that is one Parquet file. Its name is the asset key, the file name and the DuckDB table name."""

    columns: tuple[Column, ...] = ()
    key: tuple[str, ...] = ()
    min_rows: int = 1
    published: bool = field(default=True, kw_only=True)

    @property
    def schema(self) -> dict[str, Any]:
        return {column.name: column.dtype for column in self.columns}

    def conform(self, frame: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
        """The declared columns, in order and in their declared types."""
        return frame.lazy().select(
            pl.col(name) if dtype is pl.Array else pl.col(name).cast(dtype) for name, dtype in self.schema.items()
        )
