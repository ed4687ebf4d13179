import shutil

import polars as pl
import pytest
from support.mirror import DRIFTING_NAME, MALE_NAME, SPLIT_NAME, small_settings

import nameatlas
from nameatlas.assets.overrides import overrides
from nameatlas.cli.main import main
from nameatlas.pipelines.build import build
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.diff import compare
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.lookups import OVERRIDES

ROWS = f"""name,country,maleness,note
{DRIFTING_NAME},United States,0.25,Ask {{Jo}}
{SPLIT_NAME},,0.4,
{SPLIT_NAME},ES,1,
Zorbella,RS,0.97,
"""


def copy_with(settings, folder, text):
    shutil.copytree(settings.folder, folder / "world", symlinks=True)
    (file := folder / "overrides.csv").write_text(text, encoding="utf-8")
    return small_settings(folder / "world", overrides=file)


def predictions(settings):
    with nameatlas.connect(settings.release) as release:
        return set(release.sql("FROM predictions").fetchall())


@pytest.fixture(scope="module")
def corrected(small_release, tmp_path_factory):
    settings = copy_with(small_release, tmp_path_factory.mktemp("overrides"), ROWS)
    (outcome := build(settings, ["predictions"])).raise_on_failure()
    built = {event.step for event in outcome.of_kind("built") if not event.step.startswith("raw_")}
    assert {"overrides"} <= built <= {"overrides", "_na_overrides", "scoring_tables", "quality_results", "release"}
    return settings


def test_an_override_is_the_answer_where_it_applies_and_nowhere_else(corrected, small_release):
    expected = {
        (f"Doe, {DRIFTING_NAME}", "US"): 0.25,
        (DRIFTING_NAME, "FR"): None,
        (DRIFTING_NAME, None): None,
        (SPLIT_NAME, None): 0.4,
        (SPLIT_NAME, "JP"): 0.4,
        (SPLIT_NAME, "ES"): 1,
        (SPLIT_NAME, "IT"): None,
        ("ZORBELLA", "RS"): 0.97,
        ("Zorbella", "IT"): None,
    }
    people = pl.DataFrame(list(expected), ["name", "country"], orient="row").with_columns(born=1930)
    before, after = (nameatlas.predict(people, release=each.release).to_dicts() for each in (small_release, corrected))
    for maleness, old, new in zip(expected.values(), before, after, strict=True):
        if maleness is None:
            assert new == old
        else:
            assert (new["maleness"], new["basis"], new["evidence_count"]) == (maleness, "override", 0)
    assert after[0]["perceived_gender"] == "unisex"


def test_predictions_and_its_parquet_hold_the_overrides_and_score_as_they_say(corrected, small_release):
    rows = predictions(corrected)
    assert {row[0] for row in rows ^ predictions(small_release)} == {"leslin", "andrevi", "zorbella"}
    files = pl.read_parquet(corrected.home / "predictions", hive_partitioning=True)
    assert set(files.select("name_key", "country_code", "maleness", "basis", "evidence_count").rows()) == rows
    own = files.filter(pl.col("name_key").is_in(["leslin", "andrevi", "zorbella"]))
    asked = own.select(given="name_key", country="country_code")
    columns = ("maleness", "basis", "evidence_count")
    assert nameatlas.predict(asked, release=corrected.release).select(columns).equals(own.select(columns))


def test_an_override_is_the_answer_in_sql_in_a_lookup_and_in_an_export(corrected, tmp_path):
    exported = tmp_path / "names.duckdb"
    assert main(["export", str(exported), "--release", str(corrected.release)]) == 0
    people = pl.DataFrame({"name": [f"{DRIFTING_NAME} Doe", SPLIT_NAME, "Zorbella"], "country": ["US", None, "RS"]})
    for file in (corrected.release, exported):
        with nameatlas.connect(file) as release:
            found = release.register("people", people).sql("SELECT maleness, basis FROM score('people')").fetchall()
        assert found == [(0.25, "override"), (0.4, "override"), (0.97, "override")]
        assert [nameatlas.lookup(*row, release=file).maleness for row in people.rows()] == [0.25, 0.4, 0.97]


def test_explain_and_diff_show_an_override(corrected):
    steps = nameatlas.explain(DRIFTING_NAME, "US", release=corrected.release).rows()
    assert steps[-2] == ("override", "The overrides set it for United States. Note: Ask {Jo}", 0.25)
    assert "is not used" in nameatlas.explain(SPLIT_NAME, "IT", release=corrected.release)["detail"][-2]
    archive = Archive(corrected.home)
    found = compare(archive, archive.require(1), archive.require(2))
    assert found.sources == ["overrides"] == found.relabelled["changed_by"].unique().to_list()
    assert {("leslin", "US"), ("zorbella", "RS")} <= set(found.relabelled.select("name_key", "country_code").rows())


def test_a_row_that_is_taken_out_leaves_no_trace(corrected, small_release, tmp_path):
    settings = copy_with(corrected, tmp_path, "name,country,maleness\n")
    build(settings, ["predictions"]).raise_on_failure()
    assert predictions(settings) == predictions(small_release)


@pytest.fixture(scope="module")
def read(small_release, tmp_path_factory):
    settings = copy_with(small_release, tmp_path_factory.mktemp("reading"), "")

    def rows(text):
        settings.overrides.write_text(text, encoding="utf-8")
        overrides.run(settings)
        return Store(settings.home).scan(OVERRIDES).collect().rows()

    return rows


def test_a_file_is_read_as_people_save_it(read):
    text = "Our corrections\n\nName;Country;Maleness\n ZOË ;Namibia;0,25\nZoë;NA;25%\nBrama Bramor;world;1\n"
    assert read(text) == [("brama bramor", None, 1, None), ("zoë", "NA", 0.25, None)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Ann,Oz,0.5", "should hold countries.* 'Oz'"),
        ("Ann,IT,95", "from 0 .* '95'"),
        ("Ann,IT,", "from 0"),
        (f"{MALE_NAME} Qzillić,IT,1", "given names alone"),
        ("Dr. Ann,IT,1", "given names alone"),
        ("Ann,IT,1\nANN,Italy,0", "once for each country"),
    ],
)
def test_a_row_that_cannot_be_an_answer_stops_the_build(read, rows, cause):
    with pytest.raises(nameatlas.NameAtlasError, match=f"overrides.csv.*{cause}"):
        read(f"name,country,maleness\n{rows}\n")
