"""Stores the name logic in a release, as macros and views over its private tables."""

import duckdb

from nameatlas.warehouse.names.characters import romanisation_map
from nameatlas.warehouse.names.corrections import PLACEHOLDERS
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.names.lists import install_splitting
from nameatlas.warehouse.names.normalisation import install_normalisation
from nameatlas.warehouse.names.places import install_countries
from nameatlas.warehouse.sql import read_sql
from nameatlas.warehouse.tables.predictions import FEMALE_UP_TO, MALE_FROM

_WORD_LISTS = r"""
    SELECT
        (SELECT string_agg(DISTINCT replace(word, '.', ''), ' ' ORDER BY replace(word, '.', '')) FROM _na_roles
         WHERE role = 'follower' AND (marker = 0 OR length(word) < 4)) AS suffixes,
        (SELECT string_agg(word, ' ' ORDER BY word) FROM _na_roles
         WHERE role = 'credential' OR word = 'md') AS credentials,
        (SELECT coalesce(string_agg(word, '' ORDER BY word), '') FROM _na_words
         WHERE regexp_full_match(word, '\p{Han}') AND eastern_odds > 0.5) AS han_families,
        (SELECT string_agg(DISTINCT ending, '|' ORDER BY ending) FROM _na_endings) AS endings"""

# The accented letters whose key is just their lower case: not İ, ı, ß or the ligatures.
_ACCENTED = "À-ÖØ-Þà-öø-įĴ-ňŊ-ž"
_LETTER, _VOWEL = f"[A-Za-z{_ACCENTED}]", f"[AEIOUYaeiouy{_ACCENTED}]"
# Two letters or more with a vowel among them, so not initials.
_PLAIN_PART = f"{_LETTER}*(?:{_VOWEL}{_LETTER}|{_LETTER}{_VOWEL}){_LETTER}*"
# Plain ranges compile many times faster than Unicode classes, and every query compiles its patterns afresh.
_PATTERNS = {
    "han": r"々\x{3400}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2FFFF}가-힣",
    "scarce": r"ա-ևა-ჰሀ-ፗ\x{0900}-\x{097F}\x{0A00}-\x{0DFF}",
    # Spaces, punctuation, symbols and emoji, but for the apostrophe, slash and hyphen that a word may hold.
    "symbols": r"\x00-&(-,.:-@\[-`{-¿×÷՝։،؛؟۔।॥\x{2000}-\x{2BFF}、-〄〈-〠\x{E000}-\x{F8FF}\x{FFFD}\x{1F000}-\x{1FAFF}",
    "kana": "ぁ-ヿ",
    "letters": r"a-zà-öø-ɏά-ώа-џ\x{1E00}-\x{1EFF}",
    "plain_word": f"(?:[A-Za-z]')?{_PLAIN_PART}(?:-{_PLAIN_PART})?",
}


def install(connection: duckdb.DuckDBPyConnection) -> None:
    lists = connection.execute(_WORD_LISTS)
    texts = dict(zip((column[0] for column in lists.description), lists.fetchall()[0], strict=True))
    ids = dict(countries().select("country_code", "country_id").iter_rows())
    texts |= {"male_from": MALE_FROM, "female_up_to": FEMALE_UP_TO} | ids | _PATTERNS | romanisation_map()
    texts |= {"country_codes": "".join(ids), "placeholders": "|".join(PLACEHOLDERS)}
    stages = "".join(
        read_sql(__file__, file, texts) for file in ("score_clean.sql", "score_parse.sql", "score_answer.sql")
    )
    install_normalisation(connection)
    install_countries(connection)
    install_splitting(connection)
    connection.execute(read_sql(__file__, "find_given_name.sql", texts))
    connection.execute(read_sql(__file__, "score.sql", texts).replace("score_rows\n", stages))
    connection.execute(read_sql(__file__, "share.sql"))
