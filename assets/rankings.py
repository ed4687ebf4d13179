"""Each profile's model and ranking. They are personal, so they stay out of the store and of the release."""

import dagster as dg

from nameatlas.assets.metadata import declared_metadata
from nameatlas.ranker.choices import ChoiceStore
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.features import NAME_FEATURES, RANKINGS


@dg.asset(
    name=RANKINGS.name,
    description=RANKINGS.description,
    group_name="features",
    deps=[NAME_FEATURES.name],
    metadata=declared_metadata(RANKINGS, [NAME_FEATURES]),
    kinds={"xgboost", "parquet"},
    required_resource_keys={"nameatlas"},
)
def rankings(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
    home = context.resources.nameatlas.home
    store, choices = Store(home), ChoiceStore(home)
    features = store.record(NAME_FEATURES.name)
    if features is None or features.absent or features.failures:
        return dg.MaterializeResult(metadata={"left_out": "there are no checked name features"})
    try:
        profiles = {profile: choices.choices(profile) for profile in choices.profiles()}
    except NameAtlasError as error:  # one person's file must not hold up a release
        context.log.warning(f"rankings is left out: {error}")
        return dg.MaterializeResult(metadata={"left_out": str(error)})
    if not profiles:
        return dg.MaterializeResult(metadata={"left_out": "nobody has used the ranker yet"})
    from nameatlas.ranker.saved import save_rankings

    path = save_rankings(store.scan(NAME_FEATURES), profiles, home / RANKINGS.name)
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(path), "profiles": len(profiles)})


ASSETS = [rankings]
