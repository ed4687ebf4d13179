"""The trained models, and the tables that they learn from."""

import polars as pl

from nameatlas.warehouse.schema import Artifact, Column, Table
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, FOLD, SHARE
from nameatlas.warehouse.tables.spellings import UNIT

_FEATURE = Column("feature", pl.String, "A piece of a name between ^ and $, after `culture:` if it is for one only.")

SPELLING_EXAMPLES = Table(
    "spelling_examples",
    "What the character models learn from: the training set, romanised names, and web names placed in their country.",
    (
        Column("spelling", pl.String, "The name without accents.", derived_from=("*.name_key",)),
        COUNTRY_CODE,
        Column("culture", pl.String, "The country's naming culture.", nullable=True, derived_from=("*.country_code",)),
        FOLD,
        Column(
            "target", pl.Float32, "How male it is.", between=SHARE, derived_from=("*.source_maleness", "*.male_share")
        ),
        Column("weight", pl.Float32, "Evens out the sexes in each country, and lifts small ones.", between=(0, None)),
    ),
    key=("spelling", "country_code"),
    published=False,
)

CHARACTER_NET = Artifact("character_net", "A Keras net that scores a spelling in any country: the pooling's prior.")

NGRAM_WEIGHTS = Table(
    "ngram_weights",
    "The character n-gram model that scores, in SQL, a name that no source knows.",
    (
        _FEATURE.but(derived_from=("spelling_examples.spelling", "spelling_examples.culture")),
        Column("weight", pl.Float64, "What it adds to the log odds of male.", derived_from=("*.target",)),
    ),
    key=("feature",),
    published=False,
)


def _sum(name: str, meaning: str) -> Column:
    return Column(name, pl.Float32, meaning, between=(0, None), derived_from=("*.male_share", "*.people"))


POOLED_EVIDENCE = Table(
    "pooled_evidence",
    "Each kind of evidence on each name, summed for each country, each naming culture and the world.",
    (
        UNIT,
        Column(
            "place", pl.String, "A country code, a culture, or empty for the world.", derived_from=("*.country_code",)
        ),
        *(
            _sum(f"{channel}_{part}", f"The weight of {what}{suffix}.")
            for channel, what in {
                "count": "head counts",
                "listing": "labels and shares that have a country",
                "web": "the share in `names-dataset`",
                "other": "labels and shares without a country",
            }.items()
            for part, suffix in {"mass": "", "male": " that says male"}.items()
        ),
        _sum("people", "People counted."),
        _sum("web_bearers", "Bearers according to the ranks in `names-dataset`."),
        _sum("bearers", "A rough number of bearers by all the evidence, for weighing only."),
    ),
    key=("unit", "place"),
    published=False,
)

POOLING = Artifact("pooling", "The XGBoost model and calibration that weigh evidence against the character models.")
