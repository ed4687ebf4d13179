"""The pooling of evidence and character models."""

from nameatlas.assets.step import step
from nameatlas.models.metrics import calibration_curve, calibration_error, metric_rows, score_metrics
from nameatlas.models.model_checks import meets_quality_floors
from nameatlas.warehouse.engine import read_sql, step_engine
from nameatlas.warehouse.tables.evidence import NAMES, SPLITS
from nameatlas.warehouse.tables.models import CHARACTER_NET, NGRAM_WEIGHTS, POOLED_EVIDENCE, POOLING
from nameatlas.warehouse.work import Work

_TABLES = (NAMES, POOLED_EVIDENCE, NGRAM_WEIGHTS)


@step(
    POOLING,
    "models",
    inputs=[*_TABLES, CHARACTER_NET],
    checks=[meets_quality_floors],
    watch=lambda settings: settings.seed,
    kinds=["xgboost"],
)
def pooling(work: Work) -> None:
    from nameatlas.models.character_net import CharacterNet
    from nameatlas.models.pooling import Pooling
    from nameatlas.models.pooling_inputs import FEATURES, ask, choose_names

    # Only names that the character models never saw, so their scores are as good as they will be in use.
    placed = "folded_key IN (SELECT unit FROM pooled_evidence WHERE place <> '')"
    unseen = f"fold NOT IN {SPLITS['train']} AND NOT held_out AND {placed}"
    with step_engine(work, *_TABLES) as connection:
        choose_names(connection, unseen, "holdout_weight")
        ask(connection, read_sql("pooling_targets.sql"), CharacterNet.load(work.folder(CHARACTER_NET)))
        rows = connection.sql(
            f"""SELECT *, CASE WHEN fold IN {SPLITS["test"]} THEN 'test'
                               WHEN _na_hash(folded_key) % 7 = 0 THEN 'calibration' ELSE 'fit' END AS part
                FROM ({FEATURES}) JOIN names USING (name_key) ORDER BY name_key, country_code, hides_web"""
        ).pl()
    fit, calibration, test = (rows.filter(part=part) for part in ("fit", "calibration", "test"))
    model = Pooling.fitted(fit, calibration, work.settings.seed)
    model.save(work.out)
    outcomes = test["target"].to_numpy(), model.prior(test), test["weight"].to_numpy()
    curve = calibration_curve(*outcomes)
    curve.write_parquet(work.out / "calibration.parquet")
    found = score_metrics(*outcomes) | {"calibration_error": calibration_error(curve)} if test.height else {}
    work.save_metrics(metric_rows(POOLING.name, "held_out_evidence", "test", found | {"rows": test.height}))
    work.metadata |= {"slope": model.slope, "prior_people": model.prior_people}
