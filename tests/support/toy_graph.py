"""A graph that builds in a second, with the shape of the real one. Its sources are CSV files in the mirror.

`python -m support.toy_graph [PART ...]` builds it as `nameatlas build` would.
"""

import os
import signal
import sys
import time

import numpy as np
import polars as pl

from nameatlas.assets.graph import Graph
from nameatlas.assets.step import Step
from nameatlas.warehouse.errors import ExcludedInputError, MissingInputError, NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.schema import Artifact, Column, Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.tables.columns import COUNTRY_CODE, MALENESS, NAME_KEY, SOURCE_ID

SOURCES = {"north": "NO", "south": "NA"}
SHARDS = 4
ROWS = (NAME_KEY, COUNTRY_CODE, MALENESS.but(name="male_share"))
RAW = {source: Table(f"raw_{source}", "A list.", ROWS, key=("name_key",), published=False) for source in SOURCES}
EVIDENCE = Table(
    "evidence",
    "Every list's rows.",
    (SOURCE_ID, *ROWS, Column("male_count", pl.Int64, "Men."), Column("female_count", pl.Int64, "Women.")),
)
MODEL = Artifact("toy_model", "A mean.")
ANSWERS = (
    NAME_KEY,
    COUNTRY_CODE,
    MALENESS,
    Column("basis", pl.String, "What it's based on."),
    Column("evidence_count", pl.Int64, "People."),
)
SCORED = [Table(f"scored_shard_{shard}", "A shard.", ANSWERS, min_rows=0, published=False) for shard in range(SHARDS)]
PREDICTIONS = Table("predictions", "The answers.", ANSWERS, key=("name_key", "country_code"))
VECTORS = Table("vectors", "Names as numbers.", (NAME_KEY, Column("vector", pl.Array, "Three numbers.")))
STUDY = Table("study", "The mean of each list.", (SOURCE_ID, MALENESS))


def write_source(settings, source, flipped=0, names=100, share=None):
    """Even names are male and odd ones female, but for the first `flipped`."""
    shares = [float((number % 2 == 0) != (number < flipped)) if share is None else share for number in range(names)]
    frame = pl.DataFrame({"name_key": [f"n{number:05}" for number in range(names)], "male_share": shares})
    (settings.mirror / source).mkdir(parents=True, exist_ok=True)
    frame.write_csv(settings.mirror / source / "names.csv")


def toy_settings(folder):
    settings = Settings(home=folder / "hôme [of] l'atlas", mirror=folder / "mirror", folder=folder)
    for source in SOURCES:
        write_source(settings, source)
    (settings.mirror / "embedder").write_text("1")
    return settings


def _raw_step(source):
    def file(settings):
        if source in settings.exclude:
            raise ExcludedInputError("the settings exclude it")
        if not (path := settings.mirror / source / "names.csv").exists():
            raise MissingInputError("it is not in the mirror")
        return path

    def compute(work):
        return pl.read_csv(file(work.settings)).with_columns(country_code=pl.lit(SOURCES[source]))

    return Step(RAW[source], compute, "sources", watch=lambda each: file_sha256(file(each)))


def _evidence(work):
    rows = pl.concat(work.scan(table).with_columns(source_id=pl.lit(source)) for source, table in RAW.items())
    return rows.with_columns(male_count=pl.col("male_share") * 10, female_count=(1 - pl.col("male_share")) * 10)


def _model(work):
    mean = work.scan(EVIDENCE).select(pl.col("male_share").mean()).collect().item()
    (work.out / "mean.txt").write_text(str(mean))
    work.save_metrics(
        pl.DataFrame([{"model": "toy", "dataset": "all", "split": "train", "metric": "mean", "value": mean}])
    )


def _shard_step(shard):
    def compute(work):
        work.log(f"scoring in process group {os.getpgrp()}")
        time.sleep(float(os.environ.get("TOY_SHARD_SECONDS", 0)))
        while (work.settings.mirror / "pause").exists():
            time.sleep(0.1)
        rows = work.scan(EVIDENCE).filter(pl.col("name_key").str.slice(1).cast(int) % SHARDS == shard)
        world = rows.group_by("name_key").agg(pl.col("male_share").mean()).with_columns(basis=pl.lit("world"))
        both = pl.concat([rows.with_columns(basis=pl.lit("country")), world], how="diagonal")
        return both.with_columns(maleness="male_share", evidence_count=10).sort("name_key", "country_code")

    return Step(SCORED[shard], compute, "predictions", inputs=[EVIDENCE, MODEL])


def _predictions(work):
    return pl.concat(map(work.scan, SCORED)).sort("name_key", "country_code")


def _embedder(settings):
    if not (path := settings.mirror / "embedder").exists():
        raise MissingInputError("the embedder can't be reached")
    return path.read_text()


def _vectors(work):
    names = work.scan(RAW["south"]).select("name_key").collect()
    return names.with_columns(vector=np.full((len(names), 3), float(work.watched), np.float32))


def _study(work):
    return work.scan(EVIDENCE).group_by("source_id").agg(maleness=pl.col("male_share").mean()).sort("source_id")


def _report(connection, folders):
    return f"<p>{connection.sql('SELECT release_id FROM release_manifest').fetchall()} from {sorted(folders)}"


def toy_graph(settings):
    return Graph(
        parts={
            "predictions": [
                *map(_raw_step, SOURCES),
                Step(EVIDENCE, _evidence, "evidence", optional=list(RAW.values())),
                Step(MODEL, _model, "models", inputs=[EVIDENCE]),
                *map(_shard_step, range(SHARDS)),
                Step(PREDICTIONS, _predictions, "predictions", inputs=SCORED),
            ],
            "features": [Step(VECTORS, _vectors, "features", inputs=[RAW["south"]], watch=_embedder)],
            "studies": [Step(STUDY, _study, "studies", inputs=[EVIDENCE])],
        },
        exclusions=lambda each: lambda step: step.removeprefix("raw_") in each.exclude,
        report=_report,
    )


if __name__ == "__main__":
    from support import toy_graph as importable

    from nameatlas.cli.build_display import build_and_report

    signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored, if the tests run in a shell's background
    try:
        build_and_report(Settings.load(), sys.argv[1:], False, importable.toy_graph)
    except (NameAtlasError, OSError) as error:
        sys.exit(f"nameatlas: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
