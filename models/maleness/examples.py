"""What the character models learn from."""

import duckdb

from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql


def spelling_examples_query(connection: duckdb.DuckDBPyConnection) -> str:
    """Reads `training_set`, `name_totals`, `romanised_totals`, `given_name_spread` and `names`."""
    connection.register("countries", countries())
    return read_sql(__file__, "spelling_examples.sql")
