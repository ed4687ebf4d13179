"""The tables behind the scoring macros. Their prefix keeps them clear of users' own tables, and they may change."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE

_COUNTRY_ID = Column("country_id", pl.Int32, "The country's number.", between=(1, 255))
_CULTURE = Column("culture", pl.String, "Its naming culture: the countries whose names are gendered alike.")
_POINTS = Column("points", pl.Int16, "Maleness in ten-thousandths.", between=(0, 10_000), derived_from=("*.maleness",))
_PEOPLE = Column("evidence_count", pl.Int32, "People behind the answer.", between=(0, None))
_WORD = Column("word", pl.String, "A word, as `name_key` gives it.", derived_from=("*.name_key",))
_ROLES = ("title", "prefix", "link", "follower", "credential", "particle", "placeholder", "")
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

CULTURES = Table(
    "_na_cultures",
    "Private: how full names are put together in each country.",
    (_COUNTRY_ID, _CULTURE, *_TRAITS),
    key=("country_id",),
    min_rows=250,
)

ROLES = Table(
    "_na_roles",
    "Private: the words of a full name that are not names, and what they say of the bearer's sex.",
    (
        _WORD,
        Column("role", pl.String, "Where it counts as such.", values=_ROLES),
        Column("marker", pl.Float32, "The log odds of male that it adds."),
    ),
    key=("word",),
)

WORDS = Table(
    "_na_words",
    "Private: whether each word is a given or a family name, and where it is at home.",
    (
        _WORD,
        Column(
            "family_odds", pl.Float32, "Log odds of a family name against a given one.", derived_from=("*.bearers",)
        ),
        Column(
            "eastern_odds",
            pl.Float32,
            "How like an East Asian family name it is, on the same scale.",
            derived_from=("*.rank",),
        ),
        Column("home", pl.Int16, "100 × country_id + how surely, in percent.", nullable=True, derived_from=("*.rank",)),
        Column(
            "middle_odds",
            pl.Float32,
            "The log odds of male that it adds as a middle name.",
            derived_from=("*.maleness",),
        ),
        Column("starts_phrase", pl.Boolean, "Whether it is the first of a known name's two words."),
        Column("ends_phrase", pl.Boolean, "Whether it is the second."),
    ),
    key=("word",),
    min_rows=0,
)

ENDINGS = Table(
    "_na_endings",
    "Private: the gendered endings of family names.",
    (Column("ending", pl.String, "The last letters."), _CULTURE, Column("weight", pl.Float32, "Log odds of male.")),
    key=("ending", "culture"),
)

WORLD_ANSWERS = Table(
    "_na_names",
    "Private: the worldwide rows of `predictions`, under their own keys and under folded ones.",
    (
        Column("name_hash", pl.UInt64, "`_na_hash` of the key: quicker to scan.", derived_from=("*.name_key",)),
        Column("name_id", pl.Int32, "The name's number.", between=(0, None)),
        _POINTS,
        _PEOPLE,
    ),
    key=("name_hash",),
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
        Column("is_of_culture", pl.Boolean, "Whether it counts in one culture only.", derived_from=("*.feature",)),
        Column("points", pl.Int32, "Log odds of male, in ten-thousandths.", derived_from=("*.weight",)),
    ),
    key=("feature",),
)
