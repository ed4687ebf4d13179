"""Each kind of evidence on each name, summed for each country, each culture and the world."""

from collections.abc import Iterator

import duckdb

from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql

_SLICES = 8


def pooled_slices(connection: duckdb.DuckDBPyConnection) -> Iterator[duckdb.DuckDBPyRelation]:
    """Reads `name_totals`, `romanised_totals`, `given_name_spread` and `names`. Use each slice before the next."""
    connection.register("countries", countries())
    connection.execute(read_sql(__file__, "pooled_evidence.sql"))
    for number in range(_SLICES):
        yield connection.sql(f"FROM pooled({number}, {_SLICES})")
    connection.execute("DROP TABLE statements")
