"""Puts questions of the form "this name, in this country" in the shape that the pooling model reads."""

import duckdb
import polars as pl
from duckdb import DuckDBPyRelation as Relation

from nameatlas.models.maleness.character_net import CharacterNet
from nameatlas.models.maleness.ngram_counts import world_log_odds
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql

_SPELT_NAMES = "name_key, folded_key, _na_spelling(name_key, false) AS spelling"
_SPELT_PAIRS = """
    SELECT pairs.*, CASE WHEN joins_syllables THEN replace(spelling, ' ', '') ELSE spelling END AS spelling
    FROM ({}\n) AS pairs JOIN places USING (country_code) JOIN asked_names USING (name_key)"""
_COUNTRY_PAIRS = """
    SELECT name_key, place AS country_code, false AS hides_web
    FROM name_facts AS world JOIN place_sums AS own USING (unit)
    WHERE length(place) = 2 AND (own.count_mass + own.listing_mass > 0 OR own.web_bearers > world.web_bearers / 10
        OR name_key IN (SELECT name_key FROM grid_names))
    UNION ALL
    SELECT name_key, culture, false
    FROM grid_names SEMI JOIN name_facts USING (name_key), (SELECT DISTINCT culture FROM places)"""
_WITHOUT_COUNTRY = """
    CREATE OR REPLACE TEMP VIEW no_country AS
    SELECT name_key, NULL::VARCHAR AS country_code, false AS hides_web, NULL::FLOAT AS net_odds FROM name_facts"""


class Questions:
    """Rows for `Pooling`, about some names. It keeps its working tables in `connection`, so give each its own.

    `names` has `name_key` and `folded_key`, `evidence` is `pooled_evidence`, and `ngrams` has `feature` and `weight`.
    """

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        *,
        names: Relation,
        evidence: Relation,
        ngrams: pl.DataFrame,
        net: CharacterNet,
    ) -> None:
        self._connection, self._net = connection, net
        spelt = names.select(_SPELT_NAMES).pl().with_row_index("name_id")
        self.names = spelt["name_key"]  # by `name_id`
        connection.register("chosen_names", spelt.with_columns(ngram_odds=world_log_odds(spelt["spelling"], ngrams)))
        connection.register("places", _places())
        connection.register("all_evidence", evidence)
        connection.execute(read_sql(__file__, "features.sql"))

    def with_targets(self) -> Relation:
        """Those whose answer is known from evidence that the rows hide, with `target` and `weight`."""
        return self._asked(read_sql(__file__, "targets.sql"))

    def by_country(self, grid_names: Relation) -> Relation:
        """Each name in the countries that have evidence on it, and each of `grid_names` in each culture too.

        A culture stands in `country_code` for its countries that have no evidence on the name.
        """
        self._connection.register("grid_names", grid_names)
        return self._asked(_COUNTRY_PAIRS)

    def without_country(self) -> Relation:
        return self._connection.execute(_WITHOUT_COUNTRY).sql("FROM pooling_features('no_country')")

    def _asked(self, pairs: str) -> Relation:
        rows = self._connection.sql(_SPELT_PAIRS.format(pairs)).pl()
        scored = rows.with_columns(net_odds=pl.Series(self._net.score(rows))).drop("spelling")
        self._connection.register("questions", scored.to_arrow())
        return self._connection.sql("FROM pooling_features('questions')")


def _places() -> pl.DataFrame:
    known = countries().select("country_code", "culture", "joins_syllables")
    return pl.concat([known, known.with_columns(country_code="culture").unique()])


def placed_names(names: Relation, evidence: Relation) -> Relation:
    """Those that some country has evidence on, and that a model may learn from."""
    placed = evidence.filter("place <> ''").select("unit AS folded_key")
    return names.filter("NOT held_out").join(placed, "folded_key", how="semi")
