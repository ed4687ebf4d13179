"""The two published gender models, reproduced and measured beside ours."""

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import TRAINING_SET
from nameatlas.warehouse.tables.models import CHARACTER_NET, NGRAM_WEIGHTS
from nameatlas.warehouse.tables.studies import BANGLA_LIST, BANGLA_STUDY, WORLD_STUDY

_MOST_OF_BASELINE_ERROR = 0.75
_BANGLA_FLOOR = 0.88


def _budget(settings: Settings) -> list[int]:
    return [settings.seed, settings.full]


def published_model_learned(work: Work) -> list[Finding]:
    """The published LSTM is well ahead of the average score. If it isn't, beating it means nothing."""
    errors = dict(work.metrics().filter(dataset="world", metric="mse").select("model", "value").iter_rows())
    learned = errors["published_lstm"] <= _MOST_OF_BASELINE_ERROR * errors["average_score"]
    detail = f"{errors['published_lstm']:.4f} against {errors['average_score']:.4f}"
    return [
        Finding(f"an MSE of at most {_MOST_OF_BASELINE_ERROR} times the average score's", learned, detail, "warning")
    ]


def best_net_learned(work: Work) -> list[Finding]:
    """The best of the paper's five nets gets at least 88% of its test names right."""
    best = max(work.metrics().filter(split="test", metric="accuracy")["value"])
    return [Finding(f"a test accuracy of at least {_BANGLA_FLOOR}", best >= _BANGLA_FLOOR, f"{best:.4f}", "warning")]


def _save_charts(work: Work, **charts: bytes) -> None:
    """As files for the release's report, and as metadata for Dagster."""
    from nameatlas.models.plots.charts import data_uri

    for name, png in charts.items():
        (work.out / f"{name}.png").write_bytes(png)
        work.metadata[f"{name}_md"] = f"![{name}]({data_uri(png)})"


@step(
    WORLD_STUDY,
    "studies",
    inputs=[TRAINING_SET, CHARACTER_NET, NGRAM_WEIGHTS],
    checks=[published_model_learned],
    watch=_budget,
    kinds=["tensorflow"],
)
def world_study(work: Work) -> None:
    from nameatlas.models.plots import charts
    from nameatlas.models.studies.character_model import CharacterModel
    from nameatlas.models.studies.world import compare_models, study_rows

    rows = study_rows(work.scan(TRAINING_SET))
    ours = CharacterModel.load(work.folder(CHARACTER_NET), work.scan(NGRAM_WEIGHTS).collect())
    study = compare_models(rows, ours, work.settings.seed, work.settings.full)
    work.save_metrics(study.metrics)
    study.curves.write_parquet(work.out / "learning_curves.parquet")
    study.probes.write_parquet(work.out / "probes.parquet")
    _save_charts(
        work,
        learning_curves=charts.learning_curves(study.curves, {"loss": "MSE"}),
        calibration=charts.calibration(study.calibration),
        error_by_country=charts.error_by_country(study.metrics),
        probes=charts.probe_scores(study.probes),
    )


@step(BANGLA_STUDY, "studies", inputs=[BANGLA_LIST], checks=[best_net_learned], watch=_budget, kinds=["tensorflow"])
def bangla_study(work: Work) -> None:
    from nameatlas.models.bangla.labelled import labelled_names
    from nameatlas.models.plots import charts
    from nameatlas.models.studies.bangla import reproduce_paper

    labelled = labelled_names(work.scan(BANGLA_LIST).collect(), work.settings.seed)
    metrics, curves = reproduce_paper(labelled, work.settings.seed, work.settings.full)
    work.save_metrics(metrics)
    curves.write_parquet(work.out / "learning_curves.parquet")
    _save_charts(work, learning_curves=charts.learning_curves(curves, {"loss": "loss", "accuracy": "accuracy"}))


STEPS: list[Step] = [world_study, bangla_study]
