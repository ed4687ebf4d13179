"""The tables behind the scoring macros. Their prefix keeps them clear of users' own tables, and they may change."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, FOLDED_KEY, MALENESS, NAME_KEY, SHARE

_COUNTRY_ID = Column("country_id", pl.UInt8, "The country's number.", between=(1, 255))
_CULTURE_ID = Column("culture_id", pl.UInt8, "The number of the country whose customs apply, or 0 for none.")
_CULTURE = Column("culture", pl.String, "Its naming culture: the countries whose names are gendered alike.")
_NAME_ID = Column("name_id", pl.Int32, "The name's number.", between=(0, None))
_POINTS = Column("points", pl.Int16, "Maleness in ten-thousandths.", between=(0, 10_000), derived_from=("*.maleness",))
_PEOPLE = Column("evidence_count", pl.Int32, "As in `predictions`.", between=(0, None))
_NOTE = Column("note", pl.String, "Why, in the team's words.", nullable=True)


def _odds(name: str, meaning: str, *derived_from: str) -> Column:
    return Column(name, pl.Float32, f"Log odds {meaning}.", derived_from=derived_from)


def _bearers(name: str, meaning: str) -> Column:
    return Column(name, pl.Float32, meaning, between=(0, None), derived_from=("*.bearers",))


def _chance(name: str, meaning: str) -> Column:
    return Column(name, pl.Float64, meaning, between=SHARE)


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
    (
        _CULTURE_ID,
        _CULTURE,
        _chance("habit", "The usual share of names in Latin letters that put the family name first."),
        Column("joins_syllables", pl.Boolean, "Whether a given name's syllables are spaced at will."),
        Column("calls_by_last", pl.Boolean, "Whether people go by their last given name."),
        Column("father_in_middle", pl.Boolean, "Whether a middle name is usually the father's."),
        _odds("initials_for_family", "that initials beside one word stand for the family's names"),
        Column("word_reliability", pl.Float32, "How far a word's use elsewhere tells a family name.", between=SHARE),
        _odds("second_family_name", "of each family name after the first"),
    ),
    key=("culture_id",),
    min_rows=251,
)

ORDER_PRIORS = Table(
    "_na_order_priors",
    "Private: the kinds of table, by how they order their names.",
    (
        Column("kind", pl.String, "The kind of table."),
        _chance("kind_prior", "Its chance, before any cell is seen."),
        _chance("share", "A share of family-first cells among a country's rows."),
        _chance("given_first_prior", "That share's chance, where the given name usually comes first."),
        _chance("family_first_prior", "That share's chance, where the family name usually does."),
    ),
    key=("kind", "share"),
)

PLACEHOLDERS = Table(
    "_na_placeholders",
    "Private: whole cells that stand where a name should.",
    (Column("placeholder", pl.String, "The cell, in lower case."),),
    key=("placeholder",),
)

ROLES = Table(
    "_na_roles",
    "Private: the words of a cell that are not names, such as titles, degrees and the words of organisations.",
    (
        Column("word", pl.String, "The word in lower case, without dots."),
        Column("role", pl.String, "What it can be."),
        Column("weight", pl.Float32, "What it says of the bearer's sex, or how far it makes an organisation."),
        Column("replacement", pl.String, "What takes its place: empty to drop it, NULL to keep it.", nullable=True),
        Column("needs_cleaning", pl.Boolean, "Whether the role can apply in a cell of plain words."),
    ),
    key=("word", "role"),
)

WORDS = Table(
    "_na_words",
    "Private: whether each word is a given or a family name, and where it is at home.",
    (
        Column("word_hash", pl.UInt64, "`_na_hash` of the word: quicker to scan.", derived_from=("*.name_key",)),
        Column("word", pl.String, "A word, as `folded_key` gives it.", derived_from=("*.name_key",)),
        _odds("family_odds", "of a family name against a given one", "*.bearers"),
        _bearers("given_bearers", "Roughly how many bear it as a given name."),
        _bearers("family_bearers", "Roughly how many bear it as a family name."),
        _bearers("counted_bearers", "Its bearers in the lists of given names, without `names-dataset`."),
        Column("is_listed_family", pl.Boolean, "Whether a list of family names has it."),
        Column(
            "home_id", pl.UInt8, "The country of its family, if it has one.", nullable=True, derived_from=("*.rank",)
        ),
        Column("home_share", pl.Float32, "How surely.", nullable=True, between=SHARE, derived_from=("*.rank",)),
        _odds("middle_odds", "of male that it adds as a middle name", "*.maleness"),
    ),
    key=("word_hash",),
    min_rows=0,
)

ENDINGS = Table(
    "_na_endings",
    "Private: the gendered endings of family names.",
    (Column("ending_id", pl.UInt8, "The ending's number."), _CULTURE_ID, _odds("weight", "of male")),
    key=("ending_id", "culture_id"),
)

ALIASES = Table(
    "_na_aliases",
    "Private: the folded keys that have no row in `predictions`, and the name that answers for each.",
    (FOLDED_KEY, NAME_KEY),
    key=("folded_key",),
    min_rows=0,
)

WORLD_ANSWERS = Table(
    "_na_world_answers",
    "Private: the worldwide rows of `predictions`, under their own keys and under folded ones.",
    (
        Column("name_hash", pl.UInt64, "`_na_hash` of the key: quicker to scan.", derived_from=("*.name_key",)),
        _NAME_ID,
        _POINTS,
        _PEOPLE,
    ),
    key=("name_hash",),
)

COUNTRY_ANSWERS = Table(
    "_na_country_answers",
    "Private: the country rows of `predictions` that `_na_grid` and the worldwide row don't give in full.",
    (
        _NAME_ID,
        _COUNTRY_ID.but(derived_from=("*.country_code",)),
        _POINTS,
        _PEOPLE,
        Column("is_local", pl.Boolean, "Whether the basis is the country.", derived_from=("*.basis",)),
    ),
    key=("name_id", "country_id"),
    min_rows=0,
)

GRID = Table(
    "_na_grid",
    "Private: the answers of the commonest names, one row for all countries.",
    (
        _NAME_ID,
        _POINTS.but(dtype=pl.Array(pl.Int16, COUNTRIES.min_rows), between=None, meaning="The same, by country_id."),
    ),
    key=("name_id",),
    min_rows=0,
)

YEAR_ANSWERS = Table(
    "_na_year_answers",
    "Private: maleness by five years of birth, where it differs from the answer for all years.",
    (
        _NAME_ID,
        _COUNTRY_ID.but(derived_from=("*.country_code",)),
        Column("period", pl.Int16, "The year of birth divided by 5.", derived_from=("*.birth_year",)),
        _POINTS.but(derived_from=("evidence.male_count", "evidence.female_count")),
    ),
    key=("name_id", "country_id", "period"),
    min_rows=0,
)

OVERRIDES = Table(
    "overrides",
    "A team's corrections, from the file that the setting `overrides` names. `predictions` holds them too.",
    (
        NAME_KEY,
        COUNTRY_CODE.but(meaning="ISO 3166-1 alpha-2, or XK. NULL for wherever the basis would be `world`."),
        MALENESS,
        _NOTE,
    ),
    key=("name_key", "country_code"),
    min_rows=0,
)

OVERRIDE_ANSWERS = Table(
    "_na_overrides",
    "Private: the rows of `overrides`, under their own keys and under folded ones.",
    (
        NAME_KEY,
        _COUNTRY_ID.but(meaning="The country's number, or 0 for none.", between=None, derived_from=("*.country_code",)),
        _POINTS,
        Column("is_known", pl.Boolean, "Whether the name has a worldwide answer.", derived_from=("*.name_hash",)),
        _NOTE,
    ),
    key=("name_key", "country_id"),
    min_rows=0,
)

WEIGHTS = Table(
    "_na_weights",
    "Private: the n-gram weights that score a name that no source knows.",
    (Column("feature", pl.String, "A piece of a name."), _odds("weight", "of male that it adds")),
    key=("feature",),
)
