"""How far a new release's answers are from the current one's."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sql import sql_text

# Well beyond what retraining does to an answer that rests on evidence.
MOVED = 0.25

# A country's rows without evidence of its own are left out: they outnumber the rest, and would dilute any change.
_MEASURE = f"""
WITH paired AS (
    SELECT old.name_key, old.country_code, old.maleness AS before, new.maleness AS after, old.evidence_count
    FROM (FROM previous.predictions WHERE basis = 'country' OR country_code IS NULL) old
    LEFT JOIN (FROM nameatlas.predictions WHERE basis = 'country' OR country_code IS NULL) new
        ON old.name_key = new.name_key AND old.country_code IS NOT DISTINCT FROM new.country_code
)
SELECT
    coalesce(avg((abs(after - before) > {MOVED})::INT), 0),
    coalesce(avg((after IS NULL)::INT), 0),
    arg_max(
        format('{{}} ({{}}) from {{:.2f}} to {{:.2f}}', name_key, coalesce(country_code, 'worldwide'), before, after),
        coalesce(evidence_count, 0),
        3
    ) FILTER (abs(after - before) > {MOVED})
FROM paired
"""


@dataclass(frozen=True)
class Drift:
    moved_answers: float  # of the answers that rest on evidence in both releases
    lost_coverage: float  # of the answers that rested on evidence before
    examples: list[str]

    def excesses(self, settings: Settings) -> list[str]:
        found = []
        if self.moved_answers > settings.max_moved_answers:
            found.append(
                f"{self.moved_answers:.1%} of the answers moved by more than {MOVED} "
                f"(the limit is {settings.max_moved_answers:.1%}), such as {', '.join(self.examples)}"
            )
        if self.lost_coverage > settings.max_lost_coverage:
            found.append(
                f"{self.lost_coverage:.1%} of the answers lost their evidence "
                f"(the limit is {settings.max_lost_coverage:.1%})"
            )
        return found


class DriftError(NameAtlasError):
    """The new answers are too far from the current ones."""


def measure_drift(connection: duckdb.DuckDBPyConnection, previous: Path) -> Drift:
    """`connection` is on the new release."""
    connection.execute(f"ATTACH IF NOT EXISTS {sql_text(previous)} AS previous (READ_ONLY)")
    [(moved, lost, examples)] = connection.execute(_MEASURE).fetchall()
    return Drift(moved, lost, examples or [])
