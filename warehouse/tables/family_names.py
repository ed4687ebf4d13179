"""Lists of family names. They tell a name's order, and are no evidence of its gender."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, NAME_KEY, SOURCE_ID

_RANK = Column(
    "rank", pl.Int32, "The name's rank in that country, from 1, if the list has one.", nullable=True, between=(1, None)
)


def raw_family_table(source_id: str, description: str) -> Table:
    columns = (
        Column("name", pl.String, "The family name as the source spells it.", nullable=True),
        Column("country", pl.String, "The country as the source gives it.", nullable=True),
        _RANK,
    )
    return Table(f"raw_{source_id}", description, columns, published=False)


LISTED_FAMILY_NAMES = Table(
    "listed_family_names",
    "Each spelling in the lists of family names. It is empty if none is loaded.",
    (NAME_KEY.but(derived_from=("*.name",)), SOURCE_ID, COUNTRY_CODE.but(derived_from=("*.country",)), _RANK),
    key=("name_key", "source_id", "country_code"),
    min_rows=0,
    published=False,
)
