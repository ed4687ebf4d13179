"""The pooling of evidence and character models."""

from nameatlas.assets.model_checks import meets_quality_floors
from nameatlas.assets.step import step
from nameatlas.models.metrics import calibration_curve, calibration_error, metric_rows, score_metrics
from nameatlas.warehouse.steps.engine import step_engine
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import NAMES, SPLITS
from nameatlas.warehouse.tables.models import CHARACTER_NET, NGRAM_WEIGHTS, POOLED_EVIDENCE, POOLING

_TABLES = (NAMES, POOLED_EVIDENCE, NGRAM_WEIGHTS)
_ONE_IN_CALIBRATION = 7
_PART = f"""CASE WHEN fold IN {SPLITS["test"]} THEN 'test'
                 WHEN _na_hash(folded_key) % {_ONE_IN_CALIBRATION} = 0 THEN 'calibration' ELSE 'fit' END"""


@step(
    POOLING,
    "models",
    inputs=[*_TABLES, CHARACTER_NET],
    checks=[meets_quality_floors],
    watch=lambda settings: settings.seed,
    kinds=["xgboost"],
)
def pooling(work: Work) -> None:
    from nameatlas.models.maleness.character_net import CharacterNet
    from nameatlas.models.maleness.pooling.model import Pooling
    from nameatlas.models.maleness.pooling.questions import Questions, placed_names

    with step_engine(work, *_TABLES) as connection:
        names, evidence, ngrams = (connection.table(table.name) for table in _TABLES)
        questions = Questions(
            connection,
            # Only names that the character models never saw, so their scores are as good as they will be in use.
            names=placed_names(names.filter(f"fold NOT IN {SPLITS['train']}"), evidence),
            evidence=evidence,
            ngrams=ngrams.pl(),
            net=CharacterNet.load(work.folder(CHARACTER_NET)),
        )
        with_folds = questions.with_targets().join(names, "name_key")
        rows = with_folds.select(f"*, {_PART} AS part").order("name_key, country_code, hides_web").pl()
    fit, calibration, test = (rows.filter(part=part) for part in ("fit", "calibration", "test"))
    model = Pooling.fitted(fit, calibration, work.settings.seed)
    model.save(work.out)
    outcomes = test["target"].to_numpy(), model.prior(test), test["weight"].to_numpy()
    curve = calibration_curve(*outcomes)
    curve.write_parquet(work.out / "calibration.parquet")
    found = score_metrics(*outcomes) | {"calibration_error": calibration_error(curve)} if test.height else {}
    work.save_metrics(metric_rows(POOLING.name, "held_out_evidence", "test", found | {"rows": test.height}))
    work.metadata |= model.calibration
