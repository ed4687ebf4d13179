"""What the Bangla model and the studies of the published models write."""

import polars as pl

from nameatlas.warehouse.schema import Artifact, Column, Table
from nameatlas.warehouse.tables.columns import MALENESS, NAME_KEY
from nameatlas.warehouse.tables.raw import raw_table

BANGLA_LIST = raw_table("bd_bangla")

BANGLA_SCORES = Table(
    "bangla_scores",
    "Every known name in Bangla script, scored from its spelling, its words and the Latin names that sound like it.",
    (NAME_KEY, MALENESS.but(derived_from=("name_totals.male_share",))),
    key=("name_key",),
    published=False,
)

BANGLA_WEIGHTS = Table(
    "bangla_weights",
    "The Bangla model distilled into n-gram weights, for the names that no source knows.",
    (
        Column("feature", pl.String, "A piece of a name in Bangla script.", derived_from=("bangla_scores.name_key",)),
        Column("weight", pl.Float64, "What it adds to the log odds of male.", derived_from=("bangla_scores.maleness",)),
    ),
    key=("feature",),
    published=False,
)

UNKNOWN_NAMES = Artifact(
    "unknown_names", "How well the release's n-gram weights, added up in SQL, score names that they have never met."
)

WORLD_STUDY = Artifact(
    "world_study", "Seshadri's country LSTM beside an average score and our character model, on one split by name."
)
BANGLA_STUDY = Artifact("bangla_study", "The five nets of Kabir et al., trained and scored on their Bangla names.")
