"""What is known of each common name, as numbers: the input of the map of names and of the ranker."""

import polars as pl

from nameatlas.warehouse.schema import Artifact, Column, Table
from nameatlas.warehouse.tables.columns import NAME_KEY, SHARE

# The 105 countries of `names-dataset`. Their order is a promise to readers of `features`, so it isn't read from data.
COUNTRIES = (
    *("AE", "AF", "AL", "AO", "AR", "AT", "AZ", "BD", "BE", "BF", "BG", "BH", "BI", "BN", "BO", "BR", "BW", "CA"),
    *("CH", "CL", "CM", "CN", "CO", "CR", "CY", "CZ", "DE", "DJ", "DK", "DZ", "EC", "EE", "EG", "ES", "ET", "FI"),
    *("FJ", "FR", "GB", "GE", "GH", "GR", "GT", "HK", "HN", "HR", "HT", "HU", "ID", "IE", "IL", "IN", "IQ", "IR"),
    *("IS", "IT", "JM", "JO", "JP", "KH", "KR", "KW", "KZ", "LB", "LT", "LU", "LY", "MA", "MD", "MO", "MT", "MU"),
    *("MV", "MX", "MY", "NA", "NG", "NL", "NO", "OM", "PA", "PE", "PH", "PL", "PR", "PS", "PT", "QA", "RS", "RU"),
    *("SA", "SD", "SE", "SG", "SI", "SV", "SY", "TM", "TN", "TR", "TW", "US", "UY", "YE", "ZA"),
)
# Where each part lies in a row of `features`.
MALE_SHARE, FEMALE_SHARE = 0, 1
COUNTRY_SHARES = slice(2, 2 + len(COUNTRIES))
EMBEDDING = slice(COUNTRY_SHARES.stop, None)

NAME = Column("name", pl.String, "The name in its usual spelling.", pattern=r"^[\w'][\w'-]*$")
POPULARITY_RANK = Column(
    "popularity_rank",
    pl.Int32,
    "From 1, by the name's best rank in any list, then by its next best.",
    between=(1, None),
    derived_from=("given_name_spread.rank", "*.male_count", "*.female_count", "*.popularity_rank"),
)
TOP_COUNTRY_CODE = Column(
    "top_country_code",
    pl.String,
    "The country with the most bearers of the name.",
    pattern="^[A-Z]{2}$",
    derived_from=("*.country_code", "*.top_country_code"),
)


def _sex_share(sex: str) -> Column:
    meaning = f"The share of the name's bearers who are recorded as {sex}. Both shares are 0 where none is recorded."
    lineage = ("raw_names_dataset.share", f"source_evidence.{sex}_count")
    return Column(f"{sex}_share", pl.Float32, meaning, between=SHARE, derived_from=lineage)


NAME_PREVALENCE = Table(
    "name_prevalence",
    "The most popular given names in Latin letters: how each is spread over the sexes and over 105 countries.",
    (
        NAME,
        NAME_KEY,
        POPULARITY_RANK,
        TOP_COUNTRY_CODE,
        _sex_share("male"),
        _sex_share("female"),
        Column(
            "country_shares",
            pl.Array(pl.Float32, len(COUNTRIES)),
            f"The share of the name's bearers in each country, or 0, in this order: {' '.join(COUNTRIES)}.",
            derived_from=("given_name_spread.country_share", "*.male_count", "*.female_count"),
        ),
    ),
    key=("name",),
)

EMBEDDING_MODEL = Artifact("embedding_model", "Which model embeds the names: its engine, name, identity and width.")
EMBEDDING_SHARDS = tuple(
    Artifact(f"name_embeddings_shard_{shard}", "The embeddings of a share of the names, chosen by a hash of the name.")
    for shard in range(4)
)
NAME_EMBEDDINGS = Table(
    "name_embeddings",
    "A language model's vector for each name. The release holds it as the end of `name_features.features`.",
    (
        NAME,
        Column(
            "embedding",
            pl.Array,
            "The embedding of the text `name: <name>`, of unit length.",
            derived_from=("name_prevalence.name",),
        ),
    ),
    key=("name",),
    published=False,
)

NAME_FEATURES = Table(
    "name_features",
    "One vector for each common name, for models and for `similar_names`.",
    (
        NAME,
        NAME_KEY,
        POPULARITY_RANK,
        Column(
            "features",
            pl.Array,
            "Male share, female share, the 105 `name_prevalence.country_shares`, then the embedding: "
            "875 numbers with a 768-wide model.",
            derived_from=("*.male_share", "*.female_share", "*.country_shares", "*.embedding"),
        ),
    ),
    key=("name",),
)

FEATURE_MALENESS_MODEL = Artifact(
    "feature_maleness_model",
    "XGBoost, predicting a name's male share from its other features, to show what the embedding knows.",
)

_POSITION = Column("x", pl.Float32, "A UMAP coordinate. Only nearness has a meaning.", derived_from=("*.features",))
NAME_MAP = Table(
    "name_map",
    "The commonest names on a plane, where names with like features lie close together.",
    (NAME, _POSITION, _POSITION.but(name="y"), TOP_COUNTRY_CODE),
    key=("name",),
)

RANKINGS = Table(
    "rankings",
    "Every name in the order of each profile's taste. It is personal, so it is in `rankings/`, not in the release.",
    (
        Column("profile", pl.String, "The ranker's profile."),
        Column("rank", pl.Int32, "From 1, the best.", derived_from=("*.features",)),
        NAME,
        Column("score", pl.Float32, "Higher is better. Only the order has a meaning.", derived_from=("*.features",)),
        Column("model_file", pl.String, "The profile's model, in the same folder."),
    ),
    key=("profile", "name"),
    published=False,
)
