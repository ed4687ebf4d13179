"""A team's own lists: what they may tell, and how they update the answers for their own names."""

import duckdb
import polars as pl

from nameatlas.warehouse.sql import read_sql

# A private list gives a name a row, in a country or worldwide, only with this many bearers there.
FEWEST_BEARERS = 5
# Several words are one given name if the catalogue's sources have counted this many of it.
_FEWEST_COUNTED = 100
# With less evidence than this from the catalogue, the models need the team's lists to learn from.
_FEWEST_ROWS_TO_LEARN = 10_000
# In a shorter list, the mix of the sexes shows which names were picked rather than who was recorded.
_FEWEST_NAMES_TO_BALANCE = 100
# For a name that only the team knows, the guess from its spelling counts for this many bearers.
_SPELLING_PEOPLE = 2

PUBLISHED_ROWS = "FROM team_evidence WHERE is_published"
_PRIVATE_SUMS = f"""
    SELECT * REPLACE (
        NULL AS birth_year, sum(male_count) AS male_count, sum(female_count) AS female_count,
        coalesce(sum(male_count), 0) / sum(coalesce(male_count, 0) + coalesce(female_count, 0)) AS male_share)
    FROM team_evidence GROUP BY ALL
    HAVING sum(coalesce(male_count, 0) + coalesce(female_count, 0)) >= {FEWEST_BEARERS}"""


def without_whole_names(connection: duckdb.DuckDBPyConnection, raw_rows: str) -> str:
    """The raw rows, with those of private lists cut to the given name. There, a row without a count is one person."""
    described = f"FROM ({raw_rows}) JOIN (SELECT source_id, is_published, has_counts FROM sources) USING (source_id)"
    connection.execute(f"CREATE TEMP VIEW private_rows AS {described} WHERE NOT is_published")
    connection.execute(f"CREATE TEMP VIEW published_rows AS {described} WHERE is_published")
    connection.execute(read_sql(__file__, "given_names.sql", {"fewest_counted": _FEWEST_COUNTED}))
    return "SELECT * EXCLUDE (is_published) FROM published_rows UNION ALL BY NAME FROM private_given_names"


def teaching_query(connection: duckdb.DuckDBPyConnection) -> str:
    """Nothing if the catalogue gave enough; else the published lists; else the private ones' common names."""
    if len(connection.table("source_evidence")) >= _FEWEST_ROWS_TO_LEARN:
        return "FROM team_evidence LIMIT 0"
    return PUBLISHED_ROWS if len(connection.sql(PUBLISHED_ROWS)) else _PRIVATE_SUMS


def team_totals_query(name_totals: str) -> str:
    return f"""
        SELECT * REPLACE (CASE WHEN count(*) OVER (PARTITION BY source_id, country_code) < {_FEWEST_NAMES_TO_BALANCE}
                               THEN recorded_share ELSE male_share END AS male_share)
        FROM ({name_totals}\n) JOIN (SELECT DISTINCT source_id, is_published FROM team_evidence) USING (source_id)"""


def team_answers(connection: duckdb.DuckDBPyConnection, prior_people: float) -> pl.DataFrame:
    """All the rows of the names in `team_totals`, sorted: those of `answers` updated, and the new ones."""
    values = {"prior_people": prior_people, "spelling_people": _SPELLING_PEOPLE, "fewest_bearers": FEWEST_BEARERS}
    return connection.sql(read_sql(__file__, "team_answers.sql", values)).pl()
