"""The prediction tables."""

import polars as pl

from nameatlas.assets.model_checks import answers_every_name, follows_large_counts
from nameatlas.assets.step import Step, step
from nameatlas.warehouse.evidence.team import updated_answers_query
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.sql import read_sql
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import NAMES, TARGETS, TEAM_TOTALS
from nameatlas.warehouse.tables.models import CHARACTER_NET, NGRAM_WEIGHTS, POOLED_EVIDENCE, POOLING
from nameatlas.warehouse.tables.predictions import COMMON_NAMES, PREDICTION_SHARDS, PREDICTIONS, SHARDS
from nameatlas.warehouse.tables.studies import BANGLA_SCORES

_SCORING_TABLES = (NAMES, COMMON_NAMES, POOLED_EVIDENCE, NGRAM_WEIGHTS)


@step(
    COMMON_NAMES,
    "predictions",
    inputs=[NAMES, POOLED_EVIDENCE],
    watch=lambda settings: settings.grid_names,
    kinds=["duckdb"],
)
def common_names(work: Work) -> None:
    query = f"""
        SELECT name_key FROM names JOIN pooled_evidence ON unit = _na_joined(name_key) AND place = ''
        ORDER BY bearers DESC, name_key LIMIT {work.settings.grid_names}"""
    with step_engine(work, NAMES, POOLED_EVIDENCE) as connection:
        write_table(connection, query, work)


def _shard(number: int, table: Table) -> Step:
    @step(table, "predictions", inputs=[*_SCORING_TABLES, CHARACTER_NET, POOLING], kinds=["xgboost", "duckdb"])
    def score(work: Work) -> pl.DataFrame:
        from nameatlas.models.maleness.character_net import CharacterNet
        from nameatlas.models.maleness.pooling.answers import score_names
        from nameatlas.models.maleness.pooling.model import Pooling
        from nameatlas.models.maleness.pooling.questions import Questions

        net, pooling = CharacterNet.load(work.folder(CHARACTER_NET)), Pooling.load(work.folder(POOLING))
        with step_engine(work, *_SCORING_TABLES) as connection:
            questions = Questions(
                connection,
                names=connection.table(NAMES.name).filter(f"fold % {SHARDS} = {number}"),
                evidence=connection.table(POOLED_EVIDENCE.name),
                ngrams=connection.table(NGRAM_WEIGHTS.name),
                net=net,
            )
            return score_names(questions, connection.table(COMMON_NAMES.name), pooling).sort(PREDICTIONS.key)

    return score


@step(
    PREDICTIONS,
    "predictions",
    inputs=[*PREDICTION_SHARDS, NAMES, TARGETS, TEAM_TOTALS, POOLED_EVIDENCE, NGRAM_WEIGHTS, POOLING],
    optional=[BANGLA_SCORES],
    checks=[answers_every_name, follows_large_counts],
    kinds=["duckdb"],
)
def predictions(work: Work) -> None:
    shards = " UNION ALL ".join(f"FROM {shard.name}" for shard in PREDICTION_SHARDS)
    prior_people = work.inputs[POOLING.name].metadata["prior_people"]
    with step_engine(
        work, *PREDICTION_SHARDS, BANGLA_SCORES, TEAM_TOTALS, POOLED_EVIDENCE, NGRAM_WEIGHTS
    ) as connection:
        connection.execute(f"CREATE VIEW shards AS {shards}")
        connection.execute(f"CREATE VIEW answers AS {read_sql(__file__, 'predictions.sql')}")
        write_table(connection, updated_answers_query(connection, prior_people), work)


STEPS: list[Step] = [common_names, *(_shard(*each) for each in enumerate(PREDICTION_SHARDS)), predictions]
