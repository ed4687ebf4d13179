"""Stores the name logic in a release, as macros and views over its private tables."""

import duckdb

from nameatlas.warehouse.engine import install_normalisation, read_sql
from nameatlas.warehouse.names.corrections import PLACEHOLDERS
from nameatlas.warehouse.names.countries import countries

_WORD_LISTS = r"""
    SELECT
        (SELECT string_agg(DISTINCT replace(word, '.', ''), ' ' ORDER BY replace(word, '.', '')) FROM _na_words
         WHERE role = 'suffix' AND length(word) > 1 OR role = 'follower' AND length(word) < 4) AS suffixes,
        (SELECT string_agg(word, ' ' ORDER BY word) FROM _na_words WHERE role IN ('credential', 'prefix', 'title')) AS credentials,
        (SELECT coalesce(string_agg(word, '' ORDER BY word), '') FROM _na_words
         WHERE regexp_full_match(word, '\p{Han}') AND family_odds > 1) AS han_families,
        (SELECT string_agg(DISTINCT ending, '|' ORDER BY ending) FROM _na_endings) AS endings"""


def install(connection: duckdb.DuckDBPyConnection) -> None:
    lists = connection.execute(_WORD_LISTS)
    texts = dict(zip((column[0] for column in lists.description), lists.fetchall()[0], strict=True))
    ids = dict(countries().select("country_code", "country_id").iter_rows())
    texts |= ids | {"country_codes": "".join(ids), "placeholders": "|".join(PLACEHOLDERS)}
    install_normalisation(connection)
    connection.execute(read_sql("find_given_name.sql", texts))
    connection.execute(read_sql("score.sql", texts).replace("score_rows\n", read_sql("score_rows.sql", texts)))
    connection.execute(read_sql("share.sql"))
