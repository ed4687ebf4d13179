import re
from dataclasses import replace

import duckdb
import polars as pl
import pytest
from bs4 import BeautifulSoup

from nameatlas.assets.report import release_report
from nameatlas.models.studies.probes import probes
from nameatlas.models.studies.world import study_rows
from nameatlas.models.unknown_names import world_metrics
from nameatlas.pipelines.build import build
from nameatlas.scoring.frames import predict
from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.releases.archive import REPORT, Archive
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.lookups import WEIGHTS


@pytest.fixture(scope="module")
def studied(small_copy, shared_workers):
    settings = replace(small_copy(), full=True)
    build(settings, ["studies"]).raise_on_failure()
    return settings


@pytest.fixture(scope="module")
def metrics(studied):
    with connect(studied.release) as connection:
        return connection.table("model_metrics").pl()


def report_of(settings):
    archive = Archive(settings.home)
    return BeautifulSoup((archive.folder(archive.current().id) / REPORT).read_text(encoding="utf-8"), "html.parser")


def headings(page):
    return {heading.text for heading in page.select("h2")}


def test_both_models_find_the_planted_endings_and_the_average_cannot(metrics):
    errors = dict(metrics.filter(dataset="world", split="test", metric="mse").select("model", "value").rows())
    assert errors["average_score"] == pytest.approx(0.25, abs=0.02)
    assert errors["published_lstm"] < 0.1
    assert errors["nameatlas"] < 0.05
    assert errors["nameatlas_same_rows"] < 0.05


def test_the_countries_add_up_to_the_whole(metrics):
    for model in ("nameatlas", "published_lstm", "average_score"):
        figures = metrics.filter(model=model).pivot("metric", index="dataset", values="value")
        countries, whole = (
            figures.filter(pl.col("dataset").str.contains("^world_[A-Z]{2}$")),
            figures.filter(dataset="world"),
        )
        assert countries["rows"].sum() == whole["rows"].item()
        assert countries["mse"].dot(countries["rows"]) == pytest.approx(whole["mse"].dot(whole["rows"]))


def test_the_full_study_reports_the_split_by_row_too(metrics):
    assert metrics.filter(model="published_lstm", dataset="world_by_row", metric="mse")["value"].item() < 0.1


def test_the_figure_for_unknown_names_is_that_of_the_releases_own_answers(small_release):
    names = pl.DataFrame({"name_key": ["quexor", "quexa", "quexi"], "country_code": ["FR", "KR", "US"]})
    answers = predict(names, given="name_key", country="country_code", release=small_release.release)
    assert set(answers["basis"]) == {"model"}
    rows = names.lazy().with_columns(split=pl.lit("test"), source_maleness=1.0)
    with engine() as connection:
        found = world_metrics(connection, rows, Store(small_release.home).scan(WEIGHTS).collect())
    assert found["mae"] == pytest.approx(1 - answers["maleness"].mean())


def test_dagster_is_given_the_plots(studied):
    metadata = Store(studied.home).record("world_study").metadata
    for plot in ("learning_curves", "calibration", "error_by_country", "probes"):
        assert re.fullmatch(r"!\[\w+\]\(data:image/png;base64,iVBOR[\w+/=]+\)", metadata[f"{plot}_md"])


def test_rows_without_a_country_are_used_only_where_no_row_has_one():
    rows = pl.LazyFrame({"split": ["train", "validation", "test"]})
    bare = rows.with_columns(name_key=pl.lit("a"), source_maleness=1.0, country_code=pl.lit(None, pl.String))
    placed = bare.with_columns(country_code=pl.lit("FR"))
    assert study_rows(pl.concat([bare, placed]))["country_code"].to_list() == ["FR"] * 3
    assert study_rows(bare).height == 3
    with pytest.raises(MissingInputError, match="too few"):
        study_rows(bare.head(2))


def test_the_report_shows_the_study_and_needs_no_other_file(studied, metrics):
    page = report_of(studied)
    assert {"Calibration", "Probes", "Coverage by country", "Checks"} <= headings(page)
    ours = metrics.filter(model="nameatlas", dataset="world", metric="mse")["value"].item()
    assert page.select_one("tr.ours td.number").text == f"{ours:.4f}"
    assert len(page.find("h2", string="Probes").find_next("table").select("tr")) == probes().height + 1
    assert len(page.select("img")) == 6
    assert all(tag.get("src", tag.get("href")).startswith("data:") for tag in page.select("[src], [href]"))
    assert not page.select("script")


def test_the_report_says_how_to_get_what_a_release_lacks(small_release):
    page = report_of(small_release)
    assert "nameatlas build studies" in page.text
    assert "Coverage by country" in headings(page)
    assert "Probes" not in headings(page)


def test_the_report_leads_with_what_ships_and_names_the_missing_sources(small_release):
    page = report_of(small_release)
    shipped, sources = page.select("h2")[:2]
    with connect(small_release.release) as release:
        figures = release.table("model_metrics").pl().filter(dataset="unknown_names", metric="accuracy")
    assert f"no source knows{figures['value'].item():.4f}" in shipped.find_next("table").text
    missing = sources.find_next("table").text
    assert "us_ssa" in missing
    assert "us_births" not in missing


def test_a_report_without_predictions_shows_a_failed_check_as_text():
    connection = duckdb.connect()
    connection.execute(
        """CREATE TABLE quality_results AS SELECT 'evidence' AS table_name, 'no markup' AS expectation,
           'warning' AS severity, false AS success, '<script>1</script>' AS detail"""
    )
    page = BeautifulSoup(release_report(connection, {}), "html.parser")
    assert "0 of 1 checks passed" in page.text
    assert page.select_one("tr.failed").text.endswith("<script>1</script>")
