"""Each profile's model and ranking. They are personal, so they stay out of the store and of the release."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dagster as dg

from nameatlas.assets.keys import asset_key
from nameatlas.assets.lineage import direct_origins
from nameatlas.assets.metadata import LEFT_OUT, declared_metadata
from nameatlas.assets.reporting import not_built
from nameatlas.ranker.choices import ChoiceStore
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.features import NAME_FEATURES, RANKINGS


def rankings_asset(settings: Settings) -> dg.AssetsDefinition:
    key = asset_key(RANKINGS.name, settings)
    origins = {column.name: direct_origins(column, [NAME_FEATURES]) for column in RANKINGS.columns}

    @dg.asset(
        key=key,
        description=RANKINGS.description,
        group_name="features",
        deps=[asset_key(NAME_FEATURES.name, settings)],
        metadata=declared_metadata(RANKINGS, origins, settings),
        kinds={"xgboost", "parquet"},
        required_resource_keys={"nameatlas"},
    )
    def rankings(context: dg.OpExecutionContext) -> Iterator[Any]:
        metadata = _ranked(context.resources.nameatlas.home, context.log.warning)
        if LEFT_OUT in metadata:
            yield from not_built(context, key, metadata)
        else:
            yield dg.MaterializeResult(metadata=metadata)

    return rankings


def _ranked(home: Path, warn: Callable[[str], None]) -> dict[str, Any]:
    store, choices = Store(home), ChoiceStore(home)
    features = store.record(NAME_FEATURES.name)
    if features is None or features.absent or features.failures:
        return {LEFT_OUT: "there are no checked name features"}
    try:
        profiles = {profile: choices.choices(profile) for profile in choices.profiles()}
    except NameAtlasError as error:  # one person's file must not hold up a release
        warn(f"rankings is left out: {error}")
        return {LEFT_OUT: str(error)}
    if not profiles:
        return {LEFT_OUT: "nobody has used the ranker yet"}
    from nameatlas.ranker.saved import save_rankings

    path = save_rankings(store.scan(NAME_FEATURES), profiles, home / RANKINGS.name)
    return {"path": dg.MetadataValue.path(path), "profiles": len(profiles), "reused": False}
