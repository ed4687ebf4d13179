"""Puts questions of the form "this name, in this country" in the shape that the pooling reads."""

import duckdb
import polars as pl

from nameatlas.models.character_net import CharacterNet
from nameatlas.warehouse.engine import read_sql
from nameatlas.warehouse.names.countries import countries

FEATURES = "FROM pooling_features('questions')"


def choose_names(connection: duckdb.DuckDBPyConnection, condition: str, weight_column: str) -> None:
    """Gathers the evidence on the rows of `names` that meet `condition`, and scores their spelling."""
    connection.register("countries", countries())
    connection.execute(f"CREATE TEMP VIEW chosen_names AS SELECT name_key, folded_key FROM names WHERE {condition}")
    # Decimals add up to the same sum in any order.
    weights = f"SELECT feature, {weight_column}::DECIMAL(9, 4) AS ngram_weight FROM ngram_weights"
    connection.execute(f"CREATE TEMP VIEW chosen_weights AS {weights}")
    connection.execute(read_sql("pooling_features.sql"))


def ask(connection: duckdb.DuckDBPyConnection, pairs: str, net: CharacterNet) -> None:
    """Makes the rows of the query `pairs` the `questions` of `FEATURES`, with the net's score of each."""
    connection.execute(f"CREATE OR REPLACE TEMP TABLE pairs AS {pairs}")
    rows = connection.sql(
        """SELECT pairs.*, CASE WHEN joins_syllables THEN joined ELSE spaced END AS spelling
           FROM pairs JOIN countries USING (country_code) JOIN (
               SELECT name_key, _na_spelling(name_key, false) AS spaced, replace(spaced, ' ', '') AS joined
               FROM (SELECT DISTINCT name_key FROM pairs)) USING (name_key)"""
    ).pl()
    connection.register("questions", rows.with_columns(net_odds=pl.Series(net.score(rows))).drop("spelling").to_arrow())
