"""`predictions` as Parquet, one folder a country, for engines other than DuckDB."""

from pathlib import Path

import polars as pl


def export_by_country(predictions: pl.LazyFrame, folder: Path) -> None:
    """The worldwide rows go to `country_code=__HIVE_DEFAULT_PARTITION__`, which Hive-style readers take for NULL."""
    by_country = pl.PartitionBy(folder, key="country_code", include_key=False)
    predictions.sink_parquet(by_country, mkdir=True)
