"""Creating the stages' macros, with the weights and patterns that they name."""

from itertools import chain

import duckdb

from nameatlas.warehouse.names.characters import romanisation_map
from nameatlas.warehouse.names.countries import country_ids
from nameatlas.warehouse.names.headings import heading_patterns
from nameatlas.warehouse.names.lexicon.customs import ENDINGS
from nameatlas.warehouse.names.patterns import PATTERNS
from nameatlas.warehouse.sql import read_sql, read_values
from nameatlas.warehouse.tables.predictions import FEMALE_UP_TO, MALE_FROM

_STAGES = {
    "cells": ("input.sql", "text.sql", "roles.sql", "cells.sql"),
    "words": ("words.sql",),
    "readings": ("odds.sql", "column.sql", "readings.sql"),
    "answers": ("given_names.sql", "answers.sql"),
}
_SHARE = ("share_cultures.sql", "share_estimate.sql", "shares.sql")
_EXPLANATION = ("explain_reading.sql", "explain_sources.sql", "explain_answer.sql", "explanation.sql")


def install_stages(connection: duckdb.DuckDBPyConnection) -> None:
    ids = country_ids()
    values = {
        **read_values(__file__, "weights.toml"),
        **read_values(__file__, "share.toml"),
        **PATTERNS,
        **heading_patterns(),
        **romanisation_map(),
        **ids,
        "country_codes": "".join(ids),
        "endings": "|".join(ENDINGS),
        "male_from": MALE_FROM,
        "female_up_to": FEMALE_UP_TO,
    }
    for file in (*chain(*_STAGES.values()), "score.sql", *_SHARE, "shortcut.sql", *_EXPLANATION):
        connection.execute(read_sql(__file__, file, values))
