"""Each name's fold. A name and its Latin spellings share one, so 민준 and Minjun never fall on two sides of a split."""

import duckdb
import polars as pl
from anyascii import anyascii

from nameatlas.warehouse.names.corrections import HELD_OUT_NAMES
from nameatlas.warehouse.tables.columns import FOLDS

# Beside `romanised_totals`: each Latin `name_key`, with the `spelling` that it was romanised from.
TWINS_FILE = "originals.parquet"
_NO_TWINS = pl.DataFrame(schema={"name_key": pl.String, "spelling": pl.String})


def romanised(text: pl.Expr) -> pl.Expr:
    """Letter by letter, and a to z only. Names that agree on this count as one name."""
    latin = text.map_elements(anyascii, pl.String)
    return latin.str.to_lowercase().str.replace_all("[^a-z]", "")


def names_with_folds(connection: duckdb.DuckDBPyConnection, keys: str, twins: pl.DataFrame = _NO_TWINS) -> str:
    """A query that gives each `name_key` of the query `keys` its folded key and fold.

    Each row of `twins` has a `name_key` in a to z and the `spelling` that it comes from, which get the same fold.
    """
    connection.execute(
        f"CREATE TEMP TABLE folded AS SELECT DISTINCT name_key, folded_key(name_key) AS folded_key FROM ({keys})"
    )
    foreign = connection.sql(
        "SELECT DISTINCT folded_key FROM folded WHERE strlen(folded_key) > length(folded_key)"
    ).pl()
    connection.register("romanised_keys", foreign.with_columns(latin=romanised(pl.col("folded_key"))))
    connection.register("twins", twins)
    links = connection.sql(
        """SELECT DISTINCT name_key, coalesce(latin, folded_key) AS letters
           FROM (SELECT name_key, folded_key(spelling) AS folded_key FROM twins)
           LEFT JOIN romanised_keys USING (folded_key) WHERE letters <> name_key"""
    ).pl()
    connection.register("twin_groups", _groups(links))
    return f"""
        SELECT name_key, folded_key, _na_hash(coalesce(first_of_group, letters)) % {FOLDS} AS fold,
            regexp_matches(_na_without_accents(name_key), '(^|\\PL)({"|".join(HELD_OUT_NAMES)})($|\\PL)')
                OR letters IN {HELD_OUT_NAMES} AS held_out
        FROM (SELECT *, coalesce(latin, folded_key) AS letters FROM folded LEFT JOIN romanised_keys USING (folded_key))
        LEFT JOIN twin_groups USING (letters)"""


def _groups(links: pl.DataFrame) -> pl.DataFrame:
    """`letters` and `first_of_group`. A chain of links makes one group: Minjun, 민준 and Minjoon."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    letters = pl.concat(links.get_columns()).unique().sort()
    ends = [letters.search_sorted(end).to_numpy() for end in links]
    _, group = connected_components(coo_array(([1] * links.height, ends), (len(letters),) * 2), directed=False)
    return pl.DataFrame({"letters": letters, "group": group}).select(
        "letters", first_of_group=pl.col("letters").min().over("group")
    )
