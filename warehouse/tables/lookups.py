"""The tables behind the scoring macros. Their prefix keeps them clear of users' own tables, and they may change."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, NAME_KEY, SHARE

_COUNTRY_ID = Column("country_id", pl.Int32, "The country's number.", between=(1, 255))
_CULTURE = Column("culture", pl.String, "Its naming culture: the countries whose names are gendered alike.")
_POINTS = Column("points", pl.Int16, "Maleness in ten-thousandths.", between=(0, 10_000), derived_from=("*.maleness",))
_PEOPLE = Column("evidence_count", pl.Int32, "People behind the answer.", between=(0, None))
_TRAITS = (
    Column("family_first", pl.Float64, "Log odds that a name in Latin letters puts the family name first."),
    Column("joins_syllables", pl.Boolean, "Whether a given name's syllables are spaced at will."),
    Column("calls_by_last", pl.Boolean, "Whether people go by their last given name."),
    Column("father_in_middle", pl.Boolean, "Whether a middle name is usually the father's."),
    Column("family_initials", pl.Boolean, "Whether initials usually stand for the family's names."),
)

COUNTRIES = Table(
    "countries",
    "The ISO countries and Kosovo, with their naming cultures.",
    (
        COUNTRY_CODE.but(meaning="ISO 3166-1 alpha-2, or XK.", nullable=False),
        Column("country", pl.String, "Its English name."),
        _CULTURE,
    ),
    key=("country_code",),
    min_rows=250,
)

PLACES = Table(
    "_na_places",
    "Private: every accepted spelling of a country, with its culture's traits.",
    (
        Column("country_key", pl.String, "A code or name, in lower case and letters only."),
        _COUNTRY_ID,
        COUNTRY_CODE,
        _CULTURE,
        *_TRAITS,
    ),
    key=("country_key",),
    min_rows=250,
)

WORDS = Table(
    "_na_words",
    "Private: what each word of a full name is likely to be.",
    (
        Column("word", pl.String, "A word, as `name_key` gives it.", derived_from=("*.name", "*.name_key")),
        Column(
            "role",
            pl.String,
            "What it is, if not a name.",
            nullable=True,
            values=("title", "prefix", "link", "follower", "suffix", "credential", "particle", "placeholder"),
        ),
        Column("marker", pl.Float32, "The log odds of male that it adds in that role."),
        Column(
            "family_odds",
            pl.Float32,
            "Log odds that it is a family name rather than a given one.",
            derived_from=("*.rank",),
        ),
        Column(
            "middle_odds",
            pl.Float32,
            "The log odds of male that it adds as a middle name.",
            derived_from=("*.maleness",),
        ),
        _COUNTRY_ID.but(meaning="The country that it suggests as a family name.", nullable=True),
        Column("country_share", pl.Float32, "How surely it does.", between=SHARE),
    ),
    key=("word",),
)

ENDINGS = Table(
    "_na_endings",
    "Private: the gendered endings of family names.",
    (Column("ending", pl.String, "The last letters."), _CULTURE, Column("weight", pl.Float64, "Log odds of male.")),
    key=("ending", "culture"),
)

WORLD_ANSWERS = Table(
    "_na_names",
    "Private: the worldwide rows of `predictions`, under their own keys and under folded ones.",
    (NAME_KEY, Column("name_id", pl.Int32, "The name's number.", between=(0, None)), _POINTS, _PEOPLE),
    key=("name_key",),
)

COUNTRY_ANSWERS = Table(
    "_na_cells",
    "Private: the country rows of `predictions` under whole numbers, which join several times faster than text.",
    (
        Column("cell", pl.Int64, "256 × name_id + country_id.", derived_from=("*.name_id", "*.country_code")),
        _POINTS,
        _PEOPLE,
        Column("is_local", pl.Boolean, "Whether the basis is the country.", derived_from=("*.basis",)),
    ),
    key=("cell",),
    min_rows=0,
)

YEAR_ANSWERS = Table(
    "_na_years",
    "Private: maleness by five years of birth, where it differs from the answer for all years.",
    (
        Column("cell", pl.Int64, "256 × name_id + country_id.", derived_from=("*.name_id", "*.country_code")),
        Column("period", pl.Int32, "The year of birth divided by 5.", derived_from=("*.birth_year",)),
        _POINTS.but(derived_from=("evidence.male_count", "evidence.female_count")),
        _PEOPLE,
    ),
    key=("cell", "period"),
    min_rows=0,
)

WEIGHTS = Table(
    "_na_weights",
    "Private: the n-gram weights that score a name that no source knows.",
    (
        Column("feature", pl.String, "A piece of a name."),
        Column("points", pl.Int32, "Log odds of male, in ten-thousandths.", derived_from=("*.weight",)),
    ),
    key=("feature",),
)
