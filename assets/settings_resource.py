"""The settings as a Dagster resource, so that the launchpad can override them for one run."""

from collections.abc import Collection
from typing import Any

import dagster as dg
from pydantic import Field

from nameatlas.warehouse.settings import Settings


def _setting(description: str) -> Any:
    return Field(None, description=description)


class RunSettings(dg.ConfigurableResource):
    """Those that can differ from run to run. The others shape the graph itself, or may hold a password."""

    home: str | None = _setting("The folder where everything is kept.")
    mirror: str | None = _setting("A folder of `<source>/<file>`. When set, no source is downloaded.")
    exclude: str | None = _setting("Source ids to leave out, with commas between them.")
    include: str | None = _setting("Opt-in source ids to add, with commas between them.")
    licences: str | None = _setting("`all` or `permissive`.")
    overrides: str | None = _setting("A file of the team's corrections.")
    parts: str | None = _setting("The parts that the release must take from this run. It carries the others forward.")
    strict: bool | None = _setting("Fail on a missing input, instead of leaving it out.")
    full: bool | None = _setting("Embed every name, and cross-validate the studies.")
    refresh: bool | None = _setting("First ask publishers for new editions of unpinned files.")
    accept_drift: bool | None = _setting("Publish although answers, or a source's sexes, changed beyond the limits.")
    seed: int | None = _setting("Seeds sampling and training.")
    grid_names: int | None = _setting("How many of the commonest names get a row in every country.")
    feature_names: int | None = _setting("How many names are embedded without `full`.")
    embedding_engine: str | None = _setting("`onnx` or `ollama`.")
    embedding_model: str | None = _setting("A hub id, a folder or an Ollama model.")
    keep_releases: int | None = _setting("How many builds' releases to keep.")
    max_moved_answers: float | None = _setting("The share of answers that may move by over 0.25.")
    max_lost_coverage: float | None = _setting("The share of answers that may lose their evidence.")


def settings_resource(settings: Settings) -> dg.ConfigurableResource:
    class NameAtlasResource(RunSettings):
        """The settings, from the environment and `nameatlas.toml`. The launchpad overrides them for one run."""

        def create_resource(self, context: dg.InitResourceContext) -> Settings:
            return settings.overridden(**self.model_dump(exclude_none=True))

    return NameAtlasResource(**launchpad_values(settings, RunSettings.model_fields))


def launchpad_values(settings: Settings, keys: Collection[str]) -> dict[str, Any]:
    """These settings as the resource's configuration."""
    values = {key: value for key, value in settings.without_secrets().items() if key in keys}
    return {key: ",".join(value) if isinstance(value, list) else value for key, value in values.items()}
