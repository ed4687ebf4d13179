"""What the Dagster daemon does unattended. The schedule and the mirror sensor are off until someone turns them on."""

import dagster as dg

from nameatlas.warehouse.settings import Settings


def automation(settings: Settings) -> dg.Definitions:
    return dg.Definitions()
