"""What must hold of the evidence and the training set, beyond their declarations."""

from typing import cast

import polars as pl

from nameatlas.warehouse.evidence.folds import TWINS_FILE
from nameatlas.warehouse.evidence.rows import DROPPED_FILE
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.sql import read_sql
from nameatlas.warehouse.steps.engine import step_engine
from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import NAME_TOTALS, NAMES, ROMANISED_TOTALS, TRAINING_SET

_EXAMPLES = 5
# A compilation may be all repeats, and a dense grid mostly suppressed cells, with nothing wrong.
_HARMLESS_REASONS = ("repeats a list that is loaded", "taken from an excluded list", "suppressed or zero count")


def none_of(expectation: str, offenders: pl.DataFrame, template: str, severity: str = "error") -> Finding:
    """Passes if there are no offenders; otherwise describes the first few with `template`."""
    shown = [template.format(**row) for row in offenders.head(_EXAMPLES).iter_rows(named=True)]
    more = [f"and {offenders.height - _EXAMPLES:,} more"] if offenders.height > _EXAMPLES else []
    return Finding(expectation, offenders.is_empty(), "; ".join(shown + more) or None, severity)


def every_source_contributes(work: Work) -> list[Finding]:
    """A source whose rows are nearly all unusable was misread."""
    dropped = (
        pl.scan_parquet(work.out / DROPPED_FILE, glob=False)
        .filter(~pl.col("reason").is_in(_HARMLESS_REASONS))
        .sort("row_count", descending=True)
        .group_by("source_id")
        .agg(pl.col("reason", "example").first(), dropped=pl.sum("row_count"))
    )
    read = pl.DataFrame(
        [(name.removeprefix("raw_"), each.row_count) for name, each in work.inputs.items() if not each.absent],
        ["source_id", "row_count"],
        orient="row",
    )
    unusable = dropped.collect().join(read, on="source_id").filter(pl.col("dropped") > 0.9 * pl.col("row_count"))
    example = pl.format(" (such as '{}')", "example").fill_null("")
    template = "{source_id} loses {dropped:,} of {row_count:,} rows, most for: {reason}{example}"
    return [none_of("usable rows in every source", unusable.with_columns(example=example), template)]


def lists_hold_both_sexes(work: Work) -> list[Finding]:
    """A list that is nearly all of one sex may have lost a file. It only warns, as a team's list can be so."""
    mixes = work.scan(cast(Table, work.output)).group_by("source_id").agg(pl.mean("male_share"))
    lopsided = mixes.filter(~pl.col("male_share").is_between(0.1, 0.9)).collect()
    return [none_of("both sexes in every source", lopsided, "{source_id} is {male_share:.0%} male", "warning")]


def sexes_are_not_swapped(work: Work) -> list[Finding]:
    """Each source agrees with most of the others that share names with it."""
    checked = cast(Table, work.output)
    with step_engine(work, *{checked, NAME_TOTALS}) as connection:
        swapped = connection.sql(read_sql(__file__, "swapped_sexes.sql", {"checked": checked.name})).pl()
    template = (
        "the sexes of {source_id} look swapped: it agrees with {peers} other source(s) on {agreement:.0%} of names"
    )
    return [none_of("sources to agree on which sex is which", swapped, template)]


def sexes_are_balanced(work: Work) -> list[Finding]:
    """Each country has as many male rows as female."""
    target = pl.col("source_maleness")
    sides = work.scan(TRAINING_SET).group_by("country_code").agg(male=(target > 0.5).sum(), female=(target < 0.5).sum())
    uneven = sides.filter(pl.col("male") != pl.col("female")).collect()
    return [none_of("the sexes to be balanced", uneven, "{country_code} has {male} male rows and {female} female")]


def twins_share_a_fold(work: Work) -> list[Finding]:
    """A name is in the fold of each Latin spelling that takes its evidence, or a model could learn a test name."""
    twins = pl.scan_parquet(work.folder(ROMANISED_TOTALS) / TWINS_FILE, glob=False)
    return [
        none_of("a romanised name in its twin's fold", twins_apart(twins, work.scan(NAMES)), "{spelling}, {name_key}")
    ]


def twins_apart(twins: pl.LazyFrame, names: pl.LazyFrame) -> pl.DataFrame:
    folds = names.select("name_key", "fold")
    with_folds = twins.join(folds, on="name_key").join(
        folds, left_on="spelling", right_on="name_key", suffix="_of_twin"
    )
    return with_folds.filter(pl.col("fold") != pl.col("fold_of_twin")).collect()


def no_name_on_both_sides(work: Work) -> list[Finding]:
    """No name, in any spelling, is in two splits, and no held-out probe is in any."""
    with step_engine(work, TRAINING_SET, NAMES) as connection:
        rows = "FROM training_set JOIN names USING (name_key)"
        straddling = connection.sql(f"SELECT folded_key {rows} GROUP BY ALL HAVING min(split) <> max(split)").pl()
        probes = connection.sql(f"SELECT name_key {rows} WHERE held_out").pl()
    return [
        none_of("each name in one split", straddling, "{folded_key}"),
        none_of("no held-out name", probes, "{name_key}"),
    ]
