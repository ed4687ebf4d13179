"""Columns that several tables share: one name, one meaning."""

import polars as pl

from nameatlas.warehouse.schema import Column

FOLDS = 10
SHARE = (0, 1)

SOURCE_ID = Column("source_id", pl.String, "The source's id in the catalogue.")
NAME_KEY = Column("name_key", pl.String, "The name with case, spacing and Unicode form evened out: `name_key(text)`.")
FOLDED_KEY = Column("folded_key", pl.String, "`name_key` without separators and, where the script allows, accents.")
COUNTRY_CODE = Column(
    "country_code", pl.String, "ISO 3166-1 alpha-2, or XK. NULL means worldwide.", nullable=True, pattern="^[A-Z]{2}$"
)
BIRTH_YEAR = Column(
    "birth_year", pl.Int16, "Year of birth, where the list has years.", nullable=True, between=(1700, 2200)
)
FOLD = Column("fold", pl.Int8, "The name's fold, hashed from its romanised form.", between=(0, FOLDS - 1))
MALENESS = Column(
    "maleness",
    pl.Float64,
    "Probability that a bearer of the name is recorded as male, where the sexes are equally many.",
    between=SHARE,
)
