"""Countries, the names that people's tables give them, and their naming cultures."""

import tomllib
from functools import cache
from pathlib import Path

import polars as pl
import pycountry
from babel import Locale

from nameatlas.warehouse.names.normalisation import engine

CULTURE_DEFAULTS = {
    "family_first": -6.0,
    "joins_syllables": False,
    "calls_by_last": False,
    "father_in_middle": False,
    "initials_for_family": -1.0,
    "second_family_name": -1.5,
    "word_reliability": 1.0,
}
# In common use, but in neither ISO 3166 nor CLDR's main names. "Korea" and "Congo" follow everyday usage.
_USUAL_NAMES = {
    "AE": ("UAE",),
    "BA": ("Bosnia",),
    "BN": ("Brunei",),
    "CD": ("DRC", "DR Congo", "Democratic Republic of the Congo", "Democratic Republic of Congo"),
    "CG": ("Republic of Congo",),
    "CI": ("Ivory Coast",),
    "CN": ("PRC", "PR China", "Mainland China"),
    "GB": ("UK", "Great Britain", "Britain", "England", "Scotland", "Wales", "Northern Ireland"),
    "GR": ("EL",),
    "IE": ("Republic of Ireland",),
    "KR": ("Korea", "Republic of Korea", "Korea, South", "Korea, Rep."),
    "KP": ("Korea, North", "DPRK"),
    "MK": ("Macedonia",),
    "MM": ("Burma",),
    "MO": ("Macau",),
    "NL": ("Holland",),
    "PS": ("Palestine",),
    "SZ": ("Swaziland",),
    "TL": ("East Timor",),
    "TR": ("Turkey",),
    "TW": ("Chinese Taipei",),
    "VA": ("Vatican", "Holy See"),
    "XK": ("XKX",),
}


@cache
def countries() -> pl.DataFrame:
    """One row for each ISO country and Kosovo, with the traits of its naming culture."""
    cultures = tomllib.loads((Path(__file__).parent / "cultures.toml").read_text(encoding="utf-8"))
    english = Locale("en").territories
    rows = [
        {"country_code": code, "country": english[code], "culture": culture}
        | {trait: type(default)(traits.get(trait, default)) for trait, default in CULTURE_DEFAULTS.items()}
        for culture, traits in cultures.items()
        for code in traits["countries"].split()
    ]
    return pl.DataFrame(rows).sort("country_code").with_row_index("country_id", offset=1)


def english_spellings() -> list[tuple[str, str]]:
    """ISO's letter codes and the English names, each with its country's code."""
    spellings = [(name, code) for code, names in _USUAL_NAMES.items() for name in names]
    for code, name in countries().select("country_code", "country").iter_rows():
        iso = pycountry.countries.get(alpha_2=code)
        fields = ("alpha_3", "name", "official_name", "common_name")
        spellings += [(text, code) for text in (code, name, *(getattr(iso, field, code) for field in fields))]
    return spellings


def country_ids() -> dict[str, int]:
    return dict(countries().select("country_code", "country_id").iter_rows())


def country_aliases() -> pl.DataFrame:
    """`country_key` to `country_code`, for each of the `english_spellings` that names exactly one country."""
    with engine() as connection:
        connection.register("spellings", pl.DataFrame(english_spellings(), ["spelling", "country_code"], orient="row"))
        return connection.sql(
            """SELECT _na_country_key(spelling) AS country_key, min(country_code) AS country_code
               FROM spellings GROUP BY ALL HAVING count(DISTINCT country_code) = 1 ORDER BY ALL"""
        ).pl()
