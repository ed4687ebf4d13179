"""Name features: the embeddings, their join with the prevalence, and the map and the probe built on it."""

from dataclasses import asdict

import polars as pl

from nameatlas.assets import feature_checks as checks
from nameatlas.assets.embedding_choice import EmbeddingModel, asks_a_server, cache_root, identify_model, reopen_engine
from nameatlas.assets.prevalence import name_prevalence
from nameatlas.assets.step import Step, step
from nameatlas.models.embedding.cache import EmbeddingCache
from nameatlas.models.embedding.embed import embed_names, shard_of
from nameatlas.models.features import vectors
from nameatlas.warehouse.schema import Artifact
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.features import (
    EMBEDDING,
    EMBEDDING_MODEL,
    EMBEDDING_SHARDS,
    FEATURE_MALENESS_MODEL,
    NAME_EMBEDDINGS,
    NAME_FEATURES,
    NAME_MAP,
    NAME_PREVALENCE,
)

GROUP = "features"
MODEL_FILE = "model.json"
SHARD_FILE = "embeddings.parquet"
SAMPLE_NAMES = 20_000  # the map and the probe take the commonest names, in a full build too


def _seed(settings: Settings) -> int:
    return settings.seed


def _model(work: Work) -> EmbeddingModel:
    return EmbeddingModel.load(work.folder(EMBEDDING_MODEL) / MODEL_FILE)


# It follows the names only so that no model is downloaded when there is nothing to embed.
@step(EMBEDDING_MODEL, GROUP, inputs=[NAME_PREVALENCE], watch=identify_model, fetches=asks_a_server, kinds=["json"])
def embedding_model(work: Work) -> None:
    model = identify_model(work.settings)
    model.save(work.out / MODEL_FILE)
    work.metadata |= asdict(model)


def _shard_step(shard: int, output: Artifact) -> Step:
    def embed_shard(work: Work) -> None:
        model = _model(work)
        every_name = work.scan(NAME_PREVALENCE).select("name").collect().to_series()
        names = [name for name in every_name if shard_of(name, len(EMBEDDING_SHARDS)) == shard]
        cache = EmbeddingCache(cache_root(work.settings) / model.identity, model.width)
        embeddings, new = embed_names(names, cache, lambda: reopen_engine(work.settings, model), work.log)
        vectors.write_slices(vectors.slices(embeddings.lazy()), work.out / SHARD_FILE)
        work.metadata |= {"names": len(names), "newly_embedded": new}

    return Step(output, embed_shard, GROUP, inputs=[NAME_PREVALENCE, EMBEDDING_MODEL])


def sound_embeddings(work: Work) -> list[Finding]:
    """The model's width, finite values, and no two names on one vector unless they differ only in accents."""
    table = work.scan(NAME_EMBEDDINGS)
    return [
        checks.width_finding(table, "embedding", _model(work).width),
        checks.finite_finding(table, "embedding"),
        checks.distinct_finding(table, "embedding"),
    ]


@step(NAME_EMBEDDINGS, GROUP, inputs=[NAME_PREVALENCE, EMBEDDING_MODEL, *EMBEDDING_SHARDS], checks=[sound_embeddings])
def name_embeddings(work: Work) -> None:
    shards = [pl.scan_parquet(work.folder(shard) / SHARD_FILE, glob=False) for shard in EMBEDDING_SHARDS]
    vectors.write_slices(vectors.merged_embeddings(work.scan(NAME_PREVALENCE), shards), work.path(NAME_EMBEDDINGS))


def sound_features(work: Work) -> list[Finding]:
    """107 shares and the model's width, all finite."""
    table = work.scan(NAME_FEATURES)
    width = EMBEDDING.start + _model(work).width
    return [checks.width_finding(table, "features", width), checks.finite_finding(table, "features")]


@step(NAME_FEATURES, GROUP, inputs=[NAME_PREVALENCE, EMBEDDING_MODEL, NAME_EMBEDDINGS], checks=[sound_features])
def name_features(work: Work) -> None:
    rows = vectors.feature_rows(work.scan(NAME_PREVALENCE), work.scan(NAME_EMBEDDINGS))
    vectors.write_slices(rows, work.path(NAME_FEATURES))


@step(FEATURE_MALENESS_MODEL, GROUP, inputs=[NAME_FEATURES], watch=_seed, kinds=["xgboost"])
def feature_maleness_model(work: Work) -> None:
    from nameatlas.models.features.maleness_probe import fit_probe

    model, metrics = fit_probe(work.scan(NAME_FEATURES).head(SAMPLE_NAMES).collect(), work.settings.seed)
    model.save_model(work.out / "model.ubj")
    work.save_metrics(metrics)


@step(NAME_MAP, GROUP, inputs=[NAME_FEATURES, NAME_PREVALENCE], watch=_seed)
def name_map(work: Work) -> pl.LazyFrame:
    from nameatlas.models.features.name_map import map_positions

    names = work.scan(NAME_FEATURES).head(SAMPLE_NAMES).collect()
    x, y = map_positions(names["features"].to_numpy(), work.settings.seed).T
    placed = pl.LazyFrame({"name": names["name"], "x": x, "y": y})
    return placed.join(work.scan(NAME_PREVALENCE), on="name", maintain_order="left")


STEPS: list[Step] = [
    name_prevalence,
    embedding_model,
    *(_shard_step(shard, output) for shard, output in enumerate(EMBEDDING_SHARDS)),
    name_embeddings,
    name_features,
    feature_maleness_model,
    name_map,
]
