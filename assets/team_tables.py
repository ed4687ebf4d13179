"""An asset for each `[tables.<id>]`. Dagster is told counts and column names, and never a row, a query or a URL."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import dagster as dg

from nameatlas.assets.graph import TABLES
from nameatlas.assets.keys import asset_key
from nameatlas.assets.release import RELEASE
from nameatlas.assets.runs import explained
from nameatlas.databases.entry import TableEntry, table_entries
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.tables.predictions import PREDICTIONS

if TYPE_CHECKING:
    from nameatlas.databases.scored_table import ScoredTable

_FEWEST_SCORED, _MOST_UNKNOWN_COUNTRIES = 0.5, 0.1
_BLOCKING_CHECK = "every_row_kept"
_CHECKS = {
    _BLOCKING_CHECK: "The new table holds every row of the query. If not, the old table stays.",
    "has_rows": "The query returned rows.",
    "mostly_scored": f"At least {_FEWEST_SCORED:.0%} of the rows have a score.",
    "countries_known": f"At most {_MOST_UNKNOWN_COUNTRIES:.0%} of the rows have a country that is not known.",
}


def table_key(table_id: str, settings: Settings) -> dg.AssetKey:
    return asset_key(f"scored_{table_id}", settings)


def table_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    return [_table_asset(table_id, entry, settings) for table_id, entry in table_entries(settings).items()]


def _table_asset(table_id: str, entry: TableEntry, settings: Settings) -> dg.AssetsDefinition:
    key = table_key(table_id, settings)

    @dg.asset(
        key=key,
        description=f"`{entry.table}` in the team's database: the rows of `[tables.{table_id}]`, with their scores.",
        group_name=TABLES,
        deps=[asset_key(RELEASE, settings), *map(dg.AssetKey.from_user_string, entry.deps)],
        check_specs=[
            dg.AssetCheckSpec(name, asset=key, description=meaning, blocking=name == _BLOCKING_CHECK)
            for name, meaning in _CHECKS.items()
        ],
        metadata={"dagster/table_name": entry.table},
        kinds={"sql"},
        required_resource_keys={"nameatlas"},
    )
    def scored_table(context: dg.OpExecutionContext) -> Iterator[Any]:
        from nameatlas.databases.scored_table import LostRowsError, keep_scored

        with explained(context):
            try:
                table = keep_scored(table_id, entry, context.resources.nameatlas.release, context.log.warning)
            except LostRowsError as error:
                yield dg.AssetCheckResult(check_name=_BLOCKING_CHECK, passed=False, description=str(error))
                raise
        context.log.info(f"Read {_columns_read(table)}")
        version = dg.DataVersion(f"{table.mark.content_id}-{table.mark.inputs}")
        yield dg.MaterializeResult(metadata=_metadata(table, entry, settings), data_version=version)
        yield dg.AssetCheckResult(check_name=_BLOCKING_CHECK, passed=True)
        for check, doubt in _doubts(table).items():
            if doubt:
                context.log.warning(f"{entry.table}: {doubt}")
            yield dg.AssetCheckResult(
                check_name=check, passed=not doubt, description=doubt, severity=dg.AssetCheckSeverity.WARN
            )

    return scored_table


def _doubts(table: "ScoredTable") -> dict[str, str | None]:
    """By check: what is amiss, if anything."""
    unscored = f"only {table.scored:,} of {table.rows:,} rows have a score, from {table.read.names!r}"
    unknown = f"{table.unknown_countries:,} of {table.rows:,} rows have an unknown country in {table.read.country!r}"
    return {
        "has_rows": None if table.rows else "the query returned no rows, so the table is empty",
        "mostly_scored": unscored if table.scored < _FEWEST_SCORED * table.rows else None,
        "countries_known": unknown if table.unknown_countries > _MOST_UNKNOWN_COUNTRIES * table.rows else None,
    }


def _columns_read(table: "ScoredTable") -> str:
    return ", ".join(f"{column!r} as {role.replace('_', ' ')}" for role, column in table.read.chosen.items())


def _metadata(table: "ScoredTable", entry: TableEntry, settings: Settings) -> dict[str, Any]:
    return {
        "reused": table.reused,
        "dagster/row_count": table.rows,
        "scored": table.scored,
        "columns read": _columns_read(table),
        "content id": table.mark.content_id,
        "dagster/column_schema": dg.TableSchema([dg.TableColumn(name, kind) for name, kind in table.types.items()]),
        "dagster/column_lineage": _lineage(table, entry, settings),
    }


def _lineage(table: "ScoredTable", entry: TableEntry, settings: Settings) -> dg.TableColumnLineage:
    """The query is not parsed, so its columns are traced only where the entry names one asset that it reads."""
    sources = [dg.AssetKey.from_user_string(entry.deps[0])] if len(entry.deps) == 1 else []
    read = [dg.TableColumnDep(source, column) for source in sources for column in table.read.used]
    origins = {name: [dg.TableColumnDep(source, name) for source in sources] for name in table.types}
    for column, label in table.labels.items():
        answer = dg.TableColumnDep(asset_key(PREDICTIONS.name, settings), column)
        origins[label] = [*read, answer] if column in PREDICTIONS.schema else read
    return dg.TableColumnLineage({name: found for name, found in origins.items() if found})
