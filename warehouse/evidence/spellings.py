"""Which spellings of a name share their evidence. Each query reads the tables of its step under their own names."""

import duckdb

from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql

# The least part of a name's bearers who must write it with these separators, or with these accents.
_RAREST_SPLIT, _RAREST_ACCENT = 0.01, 0.1
# `names-dataset` places a name in ten countries at most, so in others a fanciful spelling may seem the only one.
_RAREST_IN_THE_WORLD = 0.02
_FEWEST_ACCENTED = 50
# A list prints no accents if it has them on fewer of its people than this. Spain's keeps only the ñ.
_STRAY_ACCENTS = 0.01
# Two spellings whose male shares are further apart than this are two names.
_WIDEST_GAP = 0.2
# A space is weaker evidence of another name than an accent, so it takes a wider gap, and this many who write it.
_OPPOSITE_GAP, _FEWEST_SPLIT = 0.5, 20
# Social Security's records drop spaces and hyphens, so its Jeanmarie is the American Jean Marie.
_DROPS_SEPARATORS = "US"


def create_spelling_macros(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(read_sql(__file__, "spelling_macros.sql"))


def uses_query(connection: duckdb.DuckDBPyConnection) -> str:
    create_spelling_macros(connection)
    return read_sql(__file__, "spelling_uses.sql")


def strays_query(connection: duckdb.DuckDBPyConnection) -> str:
    create_spelling_macros(connection)
    return read_sql(__file__, "stray_spellings.sql", {"rarest_split": _RAREST_SPLIT})


def borrowed_query(connection: duckdb.DuckDBPyConnection) -> str:
    connection.register("countries", countries())
    limits = {
        "rarest_accent": _RAREST_ACCENT,
        "rarest_in_the_world": _RAREST_IN_THE_WORLD,
        "fewest_accented": _FEWEST_ACCENTED,
        "stray_accents": _STRAY_ACCENTS,
        "widest_gap": _WIDEST_GAP,
    }
    return read_sql(__file__, "borrowed_totals.sql", limits)


def lookalikes_query(connection: duckdb.DuckDBPyConnection) -> str:
    create_spelling_macros(connection)
    connection.register("countries", countries())
    limits = {
        "opposite_gap": _OPPOSITE_GAP,
        "fewest_split": _FEWEST_SPLIT,
        "widest_gap": _WIDEST_GAP,
        "drops_separators": _DROPS_SEPARATORS,
    }
    return read_sql(__file__, "lookalike_spellings.sql", limits)


def pooled_query(connection: duckdb.DuckDBPyConnection) -> str:
    create_spelling_macros(connection)
    return read_sql(__file__, "pooled_spellings.sql")
