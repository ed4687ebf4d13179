"""The prediction tables."""

from math import ceil

import polars as pl

from nameatlas.assets.model_checks import answers_every_name, follows_large_counts
from nameatlas.assets.step import Step, step
from nameatlas.warehouse.evidence.team import team_answers
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import NAMES, TARGETS, TEAM_TOTALS
from nameatlas.warehouse.tables.models import CHARACTER_NET, NGRAM_WEIGHTS, POOLED_EVIDENCE, POOLING
from nameatlas.warehouse.tables.predictions import COMMON_NAMES, PREDICTION_SHARDS, PREDICTIONS, SHARDS
from nameatlas.warehouse.tables.spellings import LOOKALIKE_SPELLINGS, STRAY_SPELLINGS
from nameatlas.warehouse.tables.studies import BANGLA_SCORES

_SCORING_TABLES = (NAMES, STRAY_SPELLINGS, COMMON_NAMES, POOLED_EVIDENCE)
_SHARD_NAMES = """
    FROM (FROM names LIMIT {size} OFFSET {before}) ANTI JOIN stray_spellings USING (name_key) ORDER BY name_key"""
_TEAM_TABLES = (TEAM_TOTALS, POOLED_EVIDENCE, NGRAM_WEIGHTS)


@step(
    COMMON_NAMES,
    "predictions",
    inputs=[NAMES, STRAY_SPELLINGS, POOLED_EVIDENCE],
    watch=lambda settings: settings.grid_names,
    kinds=["duckdb"],
)
def common_names(work: Work) -> None:
    query = f"""
        SELECT name_key FROM names ANTI JOIN stray_spellings USING (name_key)
        JOIN pooled_evidence ON unit = _na_joined(name_key) AND place = ''
        ORDER BY bearers DESC, name_key LIMIT {work.settings.grid_names}"""
    with step_engine(work, NAMES, STRAY_SPELLINGS, POOLED_EVIDENCE) as connection:
        write_table(connection, query, work)


def _shard(number: int, table: Table) -> Step:
    """Each has a run of the sorted names, so that the shards end to end are sorted too."""

    @step(
        table,
        "predictions",
        inputs=[*_SCORING_TABLES, LOOKALIKE_SPELLINGS, NGRAM_WEIGHTS, CHARACTER_NET, POOLING],
        optional=[BANGLA_SCORES],
        kinds=["xgboost", "duckdb"],
    )
    def score(work: Work) -> pl.DataFrame:
        from nameatlas.models.maleness.character_net import CharacterNet
        from nameatlas.models.maleness.pooling.answers import score_names
        from nameatlas.models.maleness.pooling.model import Pooling
        from nameatlas.models.maleness.pooling.questions import Questions

        net, pooling = CharacterNet.load(work.folder(CHARACTER_NET)), Pooling.load(work.folder(POOLING))
        size = ceil(work.inputs[NAMES.name].row_count / SHARDS)
        with step_engine(work, *_SCORING_TABLES) as connection:
            questions = Questions(
                connection,
                names=connection.sql(_SHARD_NAMES.format(size=size, before=number * size)),
                evidence=connection.table(POOLED_EVIDENCE.name),
                ngrams=work.scan(NGRAM_WEIGHTS).collect(),
                net=net,
            )
            lookalikes = work.scan(LOOKALIKE_SPELLINGS).collect()
            answers = score_names(questions, connection.table(COMMON_NAMES.name), lookalikes, pooling)
        return _with_bangla(answers, work.scan(BANGLA_SCORES).collect())

    return score


def _with_bangla(answers: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    """The Bangla model knows its script better than the pooling does, so it answers wherever nobody was counted."""
    bangla = scores.select("name_key", bangla=pl.col("maleness").cast(pl.Float64).round(4).clip(0.0001, 0.9999))
    maleness = pl.coalesce(pl.when(pl.col("evidence_count") == 0).then("bangla"), "maleness")
    return answers.join(bangla, on="name_key", how="left", maintain_order="left").with_columns(maleness=maleness)


@step(
    PREDICTIONS,
    "predictions",
    inputs=[*PREDICTION_SHARDS, NAMES, STRAY_SPELLINGS, TARGETS, *_TEAM_TABLES, POOLING],
    checks=[answers_every_name, follows_large_counts],
    kinds=["polars", "duckdb"],
)
def predictions(work: Work) -> pl.LazyFrame:
    answers = pl.concat(work.scan(shard) for shard in PREDICTION_SHARDS)
    if not work.inputs[TEAM_TOTALS.name].row_count:
        return answers
    with step_engine(work, *PREDICTION_SHARDS, *_TEAM_TABLES) as connection:
        shards = " UNION ALL ".join(f"FROM {shard.name}" for shard in PREDICTION_SHARDS)
        connection.execute(f"CREATE VIEW answers AS {shards}")
        updated = team_answers(connection, work.inputs[POOLING.name].metadata["prior_people"])
    others = answers.filter(~pl.col("name_key").is_in(updated["name_key"].unique().implode()))
    return others.merge_sorted(PREDICTIONS.conform(updated), "name_key", maintain_order=True)


STEPS: list[Step] = [common_names, *(_shard(*each) for each in enumerate(PREDICTION_SHARDS)), predictions]
