"""The spellings that share their evidence."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, FOLDED_KEY, NAME_KEY, SOURCE_ID
from nameatlas.warehouse.tables.evidence import KIND, MALE_SHARE, ORIGIN, PEOPLE

UNIT = Column(
    "unit",
    pl.String,
    "A name without separators. One without accents pools all its accented forms.",
    derived_from=("*.name_key",),
)
_SPELLING = Column("spelling", pl.String, "The `name_key` of the rows in `evidence`.", derived_from=("*.name_key",))

SPELLING_USES = Table(
    "spelling_uses",
    "How many bear each spelling, by each source, where a name has several.",
    (
        NAME_KEY,
        FOLDED_KEY,
        SOURCE_ID,
        KIND,
        ORIGIN,
        Column(
            "is_romanised", pl.Boolean, "Whether the source has it in another script.", derived_from=("*.name_key",)
        ),
        COUNTRY_CODE,
        MALE_SHARE,
        PEOPLE,
        Column("bearers", pl.Float64, "An estimate, for weighing only.", derived_from=("*.people", "*.bearers")),
    ),
    min_rows=0,
    published=False,
)

STRAY_SPELLINGS = Table(
    "stray_spellings",
    "Names with a separator where hardly any bearer has one. The usual spelling answers for them.",
    (NAME_KEY,),
    key=("name_key",),
    min_rows=0,
    published=False,
)

BORROWED_TOTALS = Table(
    "borrowed_totals",
    "Head counts from lists that leave out a name's accents, under its usual accented spelling.",
    (UNIT, _SPELLING, SOURCE_ID, KIND, ORIGIN, COUNTRY_CODE, MALE_SHARE, PEOPLE),
    key=("unit", "spelling", "source_id", "kind", "origin", "country_code"),
    min_rows=0,
    published=False,
)

LOOKALIKE_SPELLINGS = Table(
    "lookalike_spellings",
    "Names with a separator, and the countries where the same letters without it are a name of the other sex.",
    (NAME_KEY, COUNTRY_CODE.but(meaning="ISO 3166-1 alpha-2, or XK.", nullable=False)),
    key=("name_key", "country_code"),
    min_rows=0,
    published=False,
)

POOLED_SPELLINGS = Table(
    "pooled_spellings",
    "The other spellings whose rows in `evidence` count toward a name, source by source.",
    (
        NAME_KEY,
        _SPELLING,
        SOURCE_ID,
        Column(
            "relation",
            pl.String,
            "How the two differ. A `lookalike` is of the other sex without a separator, and counts only worldwide.",
            values=("accents", "separators", "romanised", "lookalike"),
            derived_from=("*.name_key",),
        ),
    ),
    key=("name_key", "spelling", "source_id"),
    min_rows=0,
)
