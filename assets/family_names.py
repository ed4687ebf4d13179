"""The lists of family names, which go round the evidence."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue
from nameatlas.warehouse.sql import read_sql
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.family_names import LISTED_FAMILY_NAMES


def family_names_step(settings: Settings) -> Step:
    lists = {source.id: source.table for source in catalogue(settings) if source.reader == "family_names"}

    @step(LISTED_FAMILY_NAMES, "evidence", optional=list(lists.values()), kinds=["duckdb"])
    def listed_family_names(work: Work) -> None:
        rows = pl.concat(work.scan(table).with_columns(source_id=pl.lit(each)) for each, table in lists.items())
        with step_engine(work) as connection:
            connection.register("family_rows", rows.collect())
            write_table(connection, read_sql(__file__, "listed_family_names.sql"), work)

    return listed_family_names
