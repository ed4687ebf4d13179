"""A team's corrections. No model and no other look-up table reads them, so a change rebuilds these two steps alone."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.names.lexicon import answers
from nameatlas.warehouse.names.places import install_countries
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.overrides import read_overrides
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.lookups import ALIASES, OVERRIDE_ANSWERS, OVERRIDES, WORDS, WORLD_ANSWERS
from nameatlas.warehouse.tables.places import PLACES

_KNOWN = (PLACES, WORDS, WORLD_ANSWERS)
_BEHIND_ANSWERS = (OVERRIDES, ALIASES, WORLD_ANSWERS)


def _file_hash(settings: Settings) -> str | None:
    """A missing file stops the build: left out, it would silently undo every correction."""
    if settings.overrides and not settings.overrides.is_file():
        raise NameAtlasError(f"the setting `overrides` names {settings.overrides}, and there is no such file")
    return file_sha256(settings.overrides) if settings.overrides else None


@step(OVERRIDES, "predictions", inputs=_KNOWN, watch=_file_hash, kinds=["duckdb"])
def overrides(work: Work) -> pl.DataFrame:
    if not work.settings.overrides:
        return pl.DataFrame(schema=OVERRIDES.schema)
    with step_engine(work, *_KNOWN) as connection:
        install_countries(connection)
        return read_overrides(connection, work.settings.overrides)


@step(OVERRIDE_ANSWERS, "name_logic", inputs=_BEHIND_ANSWERS, kinds=["duckdb"])
def override_answers(work: Work) -> None:
    with step_engine(work, *_BEHIND_ANSWERS) as connection:
        write_table(connection, answers.override_answers_query(connection), work)


STEPS: list[Step] = [overrides, override_answers]
