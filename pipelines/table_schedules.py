"""A schedule for each `[tables.<id>]` whose rows change more often than the release does."""

import dagster as dg

from nameatlas.assets.team_tables import table_key
from nameatlas.databases.entry import table_entries
from nameatlas.warehouse.settings import Settings


def table_schedules(settings: Settings) -> list[dg.ScheduleDefinition]:
    """They are on from the start, since the entry asks for them."""
    return [
        dg.ScheduleDefinition(
            name=f"score_{table_id}",
            cron_schedule=entry.schedule,
            job=dg.define_asset_job(f"build_table_{table_id}", [table_key(table_id, settings)]),
            execution_timezone="UTC",
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description=f"Scores `{entry.table}` again if its rows or the release have changed.",
        )
        for table_id, entry in table_entries(settings).items()
        if entry.schedule
    ]
