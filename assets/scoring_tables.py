"""One asset for all the private tables that the scoring macros read."""

from collections.abc import Sequence

import polars as pl

from nameatlas.assets.step import Step
from nameatlas.warehouse.schema import PRIVATE_PREFIX, Column, Table
from nameatlas.warehouse.steps.work import Work

SCORING_TABLES = Table(
    "scoring_tables",
    "The private `_na_` tables in which the scoring macros look up words, countries and answers.",
    (
        Column("table_name", pl.String, "Its name in the release."),
        Column("row_count", pl.Int64, "Its rows.", between=(0, None)),
    ),
    key=("table_name",),
    published=False,
)


def scoring_tables_step(steps: Sequence[Step]) -> Step:
    private = [step.output for step in steps if step.output.name.startswith(PRIVATE_PREFIX)]
    return Step(SCORING_TABLES, _listed, "name_logic", optional=private, kinds=["duckdb"])


def _listed(work: Work) -> pl.DataFrame:
    rows = [(name, record.row_count) for name, record in sorted(work.inputs.items()) if not record.absent]
    return pl.DataFrame(rows, SCORING_TABLES.schema, orient="row")
