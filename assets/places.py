"""The spellings of countries that scoring accepts."""

import polars as pl

from nameatlas.assets.step import step
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.lookups import COUNTRIES
from nameatlas.warehouse.tables.places import PLACES


@step(PLACES, "name_logic", inputs=[COUNTRIES])
def places(work: Work) -> pl.DataFrame:
    from nameatlas.warehouse.names.places import place_meanings

    return place_meanings()
