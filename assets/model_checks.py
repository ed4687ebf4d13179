"""Quality floors for the models, and what must hold of their predictions."""

import polars as pl

from nameatlas.warehouse.evidence.checks import none_of
from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import NAMES, TARGETS, TEAM_TOTALS
from nameatlas.warehouse.tables.predictions import PREDICTIONS
from nameatlas.warehouse.tables.spellings import STRAY_SPELLINGS

# Far below what any real mix of sources gives, and far above chance.
_FLOORS = {"accuracy": (0.7, 1.0), "calibration_error": (0.0, 0.06)}
_LEAST_ROWS = 2000


def meets_quality_floors(work: Work) -> list[Finding]:
    """Accuracy and calibration on the test fold. With under 2,000 test rows a miss may be chance, and only warns."""
    figures = dict(work.metrics().filter(split="test").select("metric", "value").iter_rows())
    severity = "error" if figures.get("rows", 0) >= _LEAST_ROWS else "warning"
    return [
        Finding(
            f"test {metric} from {low} to {high}", low <= figures[metric] <= high, f"{figures[metric]:.3f}", severity
        )
        for metric, (low, high) in _FLOORS.items()
        if metric in figures
    ]


def answers_every_name(work: Work) -> list[Finding]:
    """Every known name but a stray spelling has a worldwide row, and a row for each country with evidence."""
    strays = work.scan(STRAY_SPELLINGS)
    answered = work.scan(PREDICTIONS).select(PREDICTIONS.key)
    worldwide = answered.filter(pl.col("country_code").is_null())
    no_world = (
        work.scan(NAMES)
        .select("name_key")
        .join(pl.concat([worldwide.select("name_key"), strays]), on="name_key", how="anti")
    )
    with_evidence = work.scan(TARGETS).select(PREDICTIONS.key).drop_nulls().join(strays, on="name_key", how="anti")
    covered = answered.join(with_evidence, on=PREDICTIONS.key, how="semi")
    no_country = with_evidence.join(covered, on=PREDICTIONS.key, how="anti")
    return [
        none_of("a worldwide row for every name", no_world.collect(), "{name_key}"),
        none_of("a row for every name and country with evidence", no_country.collect(), "{name_key} in {country_code}"),
    ]


def follows_large_counts(work: Work) -> list[Finding]:
    """Where a country has counted thousands of a name, the answer is close to their share.

    A few differ by design, since a plain spelling pools its accented and hyphenated forms. A team's names are let off.
    """
    counted = (
        work.scan(TARGETS).filter(pl.col("people") >= 2000).join(work.scan(TEAM_TOTALS), on="name_key", how="anti")
    )
    pairs = work.scan(PREDICTIONS).join(counted, on=PREDICTIONS.key).collect()
    far = pairs.filter((pl.col("maleness") - pl.col("count_maleness")).abs() > 0.2)
    template = "{name_key} in {country_code} is {maleness:.2f} against {count_maleness:.2f} counted"
    return [
        none_of(
            "99% of answers near large head counts",
            far if far.height > 0.01 * pairs.height + 2 else far.clear(),
            template,
        )
    ]
