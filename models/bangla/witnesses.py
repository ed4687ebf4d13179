"""What the other sources say of names by their sound, in circles nearer to Bangladesh and farther from it."""

import duckdb
import polars as pl

from nameatlas.models.bangla.sounds import BANGLA, bangla_sound, latin_sound, outline, romanised

# Most Bangla names come from Sanskrit or from Arabic and Persian.
_ARABIC_NAMING = ("SA", "AE", "EG", "MY", "ID", "AF", "OM", "QA", "KW", "BH", "JO", "SD", "IQ", "MV")
_TYPICAL_RANK = 3000

_STATEMENTS = f"""
    WITH ranks AS (
        SELECT name_key, min(rank) AS best_rank,
            min(rank) FILTER (country_code = 'BD') AS bangladesh_rank,
            min(rank) FILTER (country_code = 'IN') AS india_rank,
            min(rank) FILTER (country_code IN {_ARABIC_NAMING}) AS arabic_rank
        FROM given_name_spread GROUP BY ALL)
    SELECT name_key, kind, country_code, male_share, people, ranks.* EXCLUDE (name_key),
        source_id = 'names_dataset' AS ranked, regexp_matches(name_key, '{BANGLA}') AS in_bangla
    FROM name_totals ANTI JOIN (FROM names WHERE held_out) USING (name_key) LEFT JOIN ranks USING (name_key)
    WHERE source_id <> 'bd_bangla' AND regexp_full_match(name_key, '[a-z]+|[{BANGLA} ]+')"""


def _by_rank(rank: str | pl.Expr) -> pl.Expr:
    return (_TYPICAL_RANK / (pl.col(rank) if isinstance(rank, str) else rank)).sqrt()


def _circles() -> dict[str, pl.Expr]:
    """The weight of a statement in each circle: NULL outside it."""
    ranked, latin, country = pl.col("ranked"), ~pl.col("in_bangla"), pl.col("country_code")
    bare_share = (pl.col("kind") == "share") & ~ranked
    by_people = (pl.col("people") + 2).log() / 2
    return {
        "bangla_script": pl.when(~latin).then(_by_rank("bangladesh_rank").fill_null(0.5)),
        "bangladesh": pl.when(latin & ranked).then(_by_rank("bangladesh_rank")),
        "india": pl.when(latin & ranked).then(_by_rank("india_rank")),
        "indian_lists": pl.when(latin & ~bare_share & (country == "IN")).then(2.0),
        "arabic": pl.when(latin & ranked).then(_by_rank("arabic_rank")),
        "diaspora": pl.when(latin & ~bare_share & country.is_in(["US", "GB", "CA", "AU"])).then(by_people),
        "world_ranked": pl.when(latin & ranked).then(_by_rank("best_rank").fill_null(0.4)),
        "world_lists": pl.when(latin & ~ranked & ~bare_share).then(by_people),
        "world_shares": pl.when(latin & bare_share).then(1.0),
    }


CIRCLES = tuple(_circles())


def witnesses(connection: duckdb.DuckDBPyConnection, hidden: pl.Series) -> pl.DataFrame:
    """`sound`, `outline`, `male_share` and a weight for each circle.

    The `hidden` names are left out of every source, in Bangla script and in their romanised form alike.
    """
    key, in_bangla = pl.col("name_key"), pl.col("in_bangla")
    hidden_forms = pl.select(romanised(pl.lit(hidden))).to_series().implode()
    statements = connection.sql(_STATEMENTS).pl()
    latin = statements.filter(~in_bangla, ~key.is_in(hidden_forms)).with_columns(sound=latin_sound(key))
    bangla = statements.filter(in_bangla).filter(~romanised(key).is_in(hidden_forms))
    bangla = bangla.with_columns(sound=bangla_sound(key.str.extract(r"^(\S+)")))
    return pl.concat([latin, bangla]).select("sound", "male_share", outline=outline(pl.col("sound")), **_circles())
