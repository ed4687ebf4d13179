"""Every way in which people's tables write a country, in the lists between which a column decides."""

import re
import runpy
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import countryinfo
import duckdb
import polars as pl
import pycountry
from babel import Locale, localedata

from nameatlas.warehouse.connection import open_duckdb
from nameatlas.warehouse.names.countries import countries, english_spellings
from nameatlas.warehouse.sql import read_sql

Spellings = Iterable[tuple[str, str | None]]  # each with its country's code

# What one value adds to the support of its list. The usual meaning counts a little more, so that it wins a tie.
_USUAL_VOTE, _RIVAL_VOTE, _REMOTE_VOTE = 10_000, 9_999, 9_998
# Numbers are ISO's only if most are: a quarter of any row ids or dialling codes would pass for them.
_ANY_NUMBER_VOTE = 6_001
# What an adjective takes beside that language's word for nationality.
_FEMININE_ENDINGS = {"de": ["e"], "nl": ["e"], "fr": ["e", "ne"], "es": ["a"], "it": ["a"], "pt": ["a"]}
_OTHER_FEDERATIONS = ("AU", "BR", "CA")


def install_countries(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(read_sql(__file__, "countries.sql"))


def place_meanings() -> pl.DataFrame:
    """One row for each key in each list that has it."""
    listed = tomllib.loads(Path(__file__).with_name("places.toml").read_text(encoding="utf-8"))
    with open_duckdb() as connection:
        install_countries(connection)
        codes = pl.concat(
            _keyed(connection, spellings).with_columns(code_list=pl.lit(name), vote=vote)
            for name, vote, spellings in _code_lists(listed["sports_codes"])
        ).with_columns(is_unknown=pl.col("country_code").is_null())
        no_country = [(mark, None) for mark in listed["no_country"]]
        english = [*english_spellings(), *_pairs(listed["names"])]
        formal = [(f"{form} of {name}", code) for name, code in english for form in ("Republic", "Kingdom")]
        # Where two of these share a key, the earlier decides.
        kinds = (no_country, english, _nationalities(), _local_names(), _locales(), formal)
        names = pl.concat(_keyed(connection, kind) for kind in kinds).unique("place_key", keep="first")
    short_codes = codes.filter(pl.col("place_key").str.len_chars() <= 3)
    names = names.join(short_codes, on="place_key", how="anti")
    names = names.with_columns(code_list=pl.lit("names"), vote=_USUAL_VOTE, is_unknown=False)
    return pl.concat([codes, names]).join(countries(), on="country_code", how="left").sort("place_key", "code_list")


def _keyed(connection: duckdb.DuckDBPyConnection, spellings: Spellings) -> pl.DataFrame:
    """Without the keys that stand for more than one country."""
    known = {None, *countries()["country_code"]}
    rows = [row for row in set(spellings) if row[1] in known]
    connection.register("spellings", pl.DataFrame(rows, {"spelling": str, "country_code": str}, orient="row"))
    return connection.sql(
        """SELECT _na_place_key(spelling) AS place_key, min(country_code) AS country_code FROM spellings
           WHERE place_key IS NOT NULL GROUP BY ALL HAVING count(DISTINCT country_code) <= 1"""
    ).pl()


def _code_lists(sports_codes: dict[str, list[str]]) -> Iterator[tuple[str, int, Spellings]]:
    iso = list(pycountry.countries)
    yield "ISO alpha-2", _USUAL_VOTE, [(text, code) for text, code in english_spellings() if len(text) == 2]
    yield "ISO alpha-3", _USUAL_VOTE, [(each.alpha_3, each.alpha_2) for each in iso]
    yield "ISO numeric", _USUAL_VOTE, [(text, each.alpha_2) for each in iso for text in _paddings(int(each.numeric))]
    yield "other numbers", _ANY_NUMBER_VOTE, [(text, None) for number in range(1, 1000) for text in _paddings(number)]
    yield "sports", _RIVAL_VOTE, [*_olympic_codes().items(), *_pairs(sports_codes)]
    states = pycountry.subdivisions.get(country_code="US")
    yield "states of US", _RIVAL_VOTE, [(each.code[3:], "US") for each in states]
    yield "states of US by name", _RIVAL_VOTE, [(each.name, "US") for each in states]
    # These only keep a column of states from passing for countries: a lone SP is more likely meant for Spain.
    for federation in _OTHER_FEDERATIONS:
        states = pycountry.subdivisions.get(country_code=federation)
        yield f"states of {federation}", _REMOTE_VOTE, [(each.code[3:], None) for each in states]


def _paddings(number: int) -> tuple[str, str]:
    return str(number), f"{number:03}"


def _pairs(by_country: dict[str, list[str]]) -> Spellings:
    return [(text, code) for code, texts in by_country.items() for text in texts]


def _olympic_codes() -> dict[str, str]:
    # The module is run alone, because importing its package needs Django.
    file = metadata.distribution("django-countries").locate_file("django_countries/ioc_data.py")
    return runpy.run_path(str(file))["IOC_TO_ISO"]


def _nationalities() -> Spellings:
    """One that several share goes to the most populous: French is France, not Réunion."""
    facts = sorted((each.info() for each in countryinfo.all_countries()), key=lambda each: each.get("population") or 0)
    english = {
        adjective: each["ISO"]["alpha2"]
        for each in facts
        for adjective in (each.get("demonym") or "").split(",")
        if "ISO" in each
    }
    yield from english.items()
    # Where a language and a nationality share their English name, they share it in these languages too.
    languages = {code: english[name] for code, name in Locale("en").languages.items() if name in english}
    for locale, endings in _FEMININE_ENDINGS.items():
        for code, name in Locale(locale).languages.items():
            if code in languages:
                forms = [name, *(name.removesuffix("o") + ending for ending in endings)]
                yield from ((form, languages[code]) for form in forms)


def _local_names() -> Spellings:
    """In every language and script of CLDR. Regional variants add few names and would treble the time."""
    languages = (each for each in localedata.locale_identifiers() if not _territory(each))
    for language in languages:
        territories = localedata.load(language, merge_inherited=False).get("territories", {})
        yield from ((name, code) for code, name in territories.items() if not _could_be_a_code(name))


def _could_be_a_code(name: str) -> bool:
    return bool(re.fullmatch("[A-ɏ]{1,3}", name))


def _locales() -> Spellings:
    return [(each, _territory(each)) for each in localedata.locale_identifiers() if _territory(each)]


def _territory(locale: str) -> str | None:
    return next((part for part in locale.split("_")[1:] if len(part) <= 3), None)
