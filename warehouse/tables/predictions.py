"""The answers."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, MALENESS, NAME_KEY

# The scores at which a name is labelled male or female.
MALE_FROM, FEMALE_UP_TO = 0.8, 0.2
SHARDS = 5

COMMON_NAMES = Table(
    "common_names",
    "The commonest names, which get an answer in every country.",
    (NAME_KEY,),
    key=("name_key",),
    min_rows=0,
    published=False,
)

PREDICTIONS = Table(
    "predictions",
    "How each name is gendered: worldwide, in each country with evidence, and for the commonest in every country.",
    (
        NAME_KEY,
        COUNTRY_CODE.but(derived_from=("*.country_code", "pooled_evidence.place")),
        MALENESS.but(derived_from=("*.maleness", "pooled_evidence.count_male", "ngram_weights.weight")),
        Column(
            "basis",
            pl.String,
            "Whether the country has evidence of its own, or the row is one of `overrides`.",
            values=("country", "world", "override"),
            derived_from=("*.basis", "pooled_evidence.count_mass", "pooled_evidence.listing_mass"),
        ),
        Column(
            "evidence_count",
            pl.Int64,
            "People counted in the country or worldwide, as `basis` says. Labels and shares count nobody.",
            between=(0, None),
            derived_from=("*.evidence_count", "pooled_evidence.people"),
        ),
    ),
    key=("name_key", "country_code"),
)

PREDICTION_SHARDS = [
    Table(
        f"predictions_shard_{shard}",
        f"Part {shard + 1} of {SHARDS} of `predictions`, which a worker can score on its own.",
        PREDICTIONS.columns,
        min_rows=0,
        published=False,
    )
    for shard in range(SHARDS)
]
