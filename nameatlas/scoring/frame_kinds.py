"""One way to read from and add to a Polars, pandas or Arrow table. The user's own columns are never converted back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import polars as pl

from nameatlas.warehouse.formats.cells import text_column
from nameatlas.warehouse.formats.table import unique_labels


class FrameKind(ABC):
    def __init__(self, frame: Any) -> None:
        self.frame = frame
        self.columns = unique_labels([str(heading) for heading in self._headings()])

    def read(self, columns: Iterable[str]) -> pl.DataFrame:
        return pl.DataFrame({column: self._column(self.columns.index(column)) for column in columns})

    def first_column(self) -> pl.Series:
        return self._column(0)

    def taken(self, rows: pl.Series, columns: Iterable[str]) -> "FrameKind":
        return type(self)(self._take(rows, [self.columns.index(column) for column in columns]))

    def repeated(self, rows: pl.Series) -> "FrameKind":
        return self.taken(rows, self.columns)

    @abstractmethod
    def extended(self, columns: pl.DataFrame) -> Any: ...

    @abstractmethod
    def converted(self, columns: pl.DataFrame) -> Any: ...

    @abstractmethod
    def _headings(self) -> Iterable[Any]: ...

    @abstractmethod
    def _column(self, position: int) -> pl.Series: ...

    @abstractmethod
    def _take(self, rows: pl.Series, positions: list[int]) -> Any: ...


class _Polars(FrameKind):
    def __init__(self, frame: Any) -> None:
        self._lazy = isinstance(frame, pl.LazyFrame)
        super().__init__(frame.collect() if self._lazy else frame)

    def extended(self, columns: pl.DataFrame) -> Any:
        return self.converted(self.frame.hstack(columns))

    def converted(self, columns: pl.DataFrame) -> Any:
        return columns.lazy() if self._lazy else columns

    def _headings(self) -> Iterable[Any]:
        return self.frame.columns

    def _column(self, position: int) -> pl.Series:
        return self.frame.to_series(position)

    def _take(self, rows: pl.Series, positions: list[int]) -> Any:
        return self.converted(pl.DataFrame([self._column(position) for position in positions])[rows])


class _Pandas(FrameKind):
    def repeated(self, rows: pl.Series) -> FrameKind:
        """With the index, as `explode` does."""
        return _Pandas(self.frame.iloc[rows.to_numpy()])

    def extended(self, columns: pl.DataFrame) -> Any:
        result = self.frame.copy(deep=False)
        for label, column in self.converted(columns).items():
            result[label] = column.array  # without its index, which pandas would try to align
        return result

    def converted(self, columns: pl.DataFrame) -> Any:
        return columns.to_pandas()

    def _headings(self) -> Iterable[Any]:
        return self.frame.columns

    def _column(self, position: int) -> pl.Series:
        column = self.frame.iloc[:, position]
        # Arrow takes neither a column of mixed types nor every pandas type.
        with suppress(TypeError, ValueError, NotImplementedError, pl.exceptions.PolarsError):
            return pl.Series(pl.from_pandas(column))
        return text_column("", column.astype(object).where(column.notna(), None))

    def _take(self, rows: pl.Series, positions: list[int]) -> Any:
        return self.frame.iloc[rows.to_numpy(), positions].reset_index(drop=True)


class _Arrow(FrameKind):
    def extended(self, columns: pl.DataFrame) -> Any:
        from nameatlas.warehouse.formats.parquet import append_columns

        return append_columns(self.frame, columns.rechunk())

    def converted(self, columns: pl.DataFrame) -> Any:
        return type(self.frame).from_pydict({column.name: column.rechunk().to_arrow() for column in columns})

    def _headings(self) -> Iterable[Any]:
        return self.frame.column_names

    def _column(self, position: int) -> pl.Series:
        return pl.Series(self.frame.column(position))

    def _take(self, rows: pl.Series, positions: list[int]) -> Any:
        return self.frame.select(positions).take(rows.to_arrow())


_KINDS: dict[tuple[str, str], type[FrameKind]] = {
    ("polars", "DataFrame"): _Polars,
    ("polars", "LazyFrame"): _Polars,
    ("pandas", "DataFrame"): _Pandas,
    ("pyarrow", "Table"): _Arrow,
    ("pyarrow", "RecordBatch"): _Arrow,
}


def kind_of(frame: Any) -> FrameKind:
    """By the name of its class, so that no library is imported just to rule it out."""
    for base in type(frame).__mro__:
        if kind := _KINDS.get((base.__module__.partition(".")[0], base.__name__)):
            return kind(frame)
    raise TypeError(f"expected a Polars or pandas DataFrame or an Arrow table, not {type(frame).__name__}")
