"""The table behind `_na_countries`."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table

PLACES = Table(
    "_na_places",
    "Private: what each code or name in a country column means, in each list that has it.",
    (
        Column("place_key", pl.String, "A code or name, as `_na_place_key` gives it."),
        Column("code_list", pl.String, "The list, such as ISO alpha-3 or the states of the US."),
        Column("vote", pl.Int32, "What the value adds to its list's support in a column.", between=(1, None)),
        Column("country_id", pl.Int32, "The country's number.", nullable=True, between=(1, 255)),
        Column("is_unknown", pl.Boolean, "Whether it names no country, and is not a mark for a missing one."),
    ),
    key=("place_key", "code_list"),
    min_rows=250,
)
