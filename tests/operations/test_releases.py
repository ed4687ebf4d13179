import json
import shutil
from dataclasses import replace

import duckdb
import polars as pl
import pytest
from support.toy_graph import toy_graph, write_source
from support.toy_runs import live_release, query, run_steps

from nameatlas.assets.release import publish
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.releases import prune
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.listing import release_rows
from nameatlas.warehouse.steps.store import Store


def release_alone(settings, **changes):
    return publish(toy_graph(settings), replace(settings, **changes), "alone", print)


def run_step(settings, name):
    return toy_graph(settings).steps[name].run(settings)[0]


def test_a_copy_of_the_file_holds_everything(toy, tmp_path):
    shutil.copy(toy.release, tmp_path / "copy.duckdb")
    shutil.rmtree(toy.home)
    with duckdb.connect(tmp_path / "copy.duckdb") as copy:
        comments = dict(copy.sql("SELECT table_name, comment FROM duckdb_tables()").fetchall())
        assert sorted(comments) == [
            "evidence", "model_metrics", "predictions", "quality_results", "release_manifest", "study", "vectors",
        ]  # fmt: skip
        assert comments["predictions"] == "The answers."
        assert copy.sql("FROM duckdb_columns() WHERE NOT internal AND comment IS NULL").fetchall() == []
        assert copy.sql("SELECT DISTINCT typeof(vector) FROM vectors").fetchall() == [("FLOAT[3]",)]
        assert copy.sql("SELECT model, value FROM model_metrics").fetchall() == [("toy", 0.5)]
        checked = {name for (name,) in copy.sql("SELECT table_name FROM quality_results WHERE success").fetchall()}
        assert {"raw_north", "predictions", "study"} <= checked
        [(tags,)] = copy.sql("SELECT tags FROM duckdb_databases() WHERE database_name = 'copy'").fetchall()
        assert tags["storage_version"] == "v1.5.0+"


def test_the_export_has_the_same_rows_by_country(toy):
    exported = pl.read_parquet(toy.home / "predictions", hive_partitioning=True, glob=False)
    rows = exported.select("name_key", "country_code", "maleness").sort("name_key", "country_code").rows()
    assert rows == query(toy, "SELECT name_key, country_code, maleness FROM predictions")
    assert set(exported["country_code"]) == {None, "NA", "NO"}


def test_the_manifest_has_provenance_but_no_secret_or_path(toy):
    write_source(toy, "north", flipped=1)
    manifest, _ = run_steps(toy, seed=7, webhook_url="http://127.0.0.1/hunter2", instance_url="postgresql://hunter2")
    [(text,)] = query(toy, "SELECT manifest FROM release_manifest")
    part, store = json.loads(text)["parts"]["predictions"], Store(toy.home)
    assert part["settings"]["seed"] == 7
    assert part["records"]["raw_north"]["files"] == {
        "raw_north.parquet": file_sha256(store.parquet(store.record("raw_north")))
    }
    for written in (text, (Archive(toy.home).folder(manifest.id) / "manifest.json").read_text()):
        assert "hunter2" not in written
        assert str(toy.folder) not in written


def test_an_unchanged_build_leaves_the_file_alone(toy):
    before = toy.release.stat().st_ino
    manifest, warnings = run_steps(toy)
    assert (manifest.id, warnings, toy.release.stat().st_ino) == (1, [], before)


def test_a_partial_build_carries_the_other_parts_even_without_the_store(toy):
    shutil.rmtree(toy.home / "store")
    write_source(toy, "north", flipped=2)
    manifest, _ = run_steps(toy, "predictions")
    assert {name: part.built_for for name, part in manifest.parts.items()} == {
        "predictions": 2,
        "features": 1,
        "studies": 1,
    }
    assert query(toy, "SELECT count(*), typeof(first(vector)) FROM vectors") == [(100, "FLOAT[3]")]
    assert query(toy, "SELECT maleness FROM predictions WHERE name_key = 'n00000' AND country_code = 'NO'") == [(0,)]
    (toy.mirror / "embedder").write_text("2")
    shutil.rmtree(toy.home / "store")
    run_steps(toy, "features")
    assert query(toy, "SELECT DISTINCT vector[1] FROM vectors") == [(2,)]
    assert query(toy, "SELECT count(*) FROM predictions UNION ALL SELECT count(*) FROM model_metrics") == [(300,), (1,)]
    assert len(list((toy.home / "predictions").iterdir())) == 3


def test_launched_alone_it_refuses_a_table_that_failed(toy):
    write_source(toy, "north", share=7.0)
    assert run_step(toy, "raw_north").failures
    with pytest.raises(NameAtlasError, match=r"raw_north failed a check: expected male_share .* offending rows: 100"):
        release_alone(toy)
    with pytest.raises(NameAtlasError, match="raw_north failed a check"):
        run_step(toy, "evidence")
    assert live_release(toy) == 1


def test_it_refuses_tables_that_do_not_belong_together(toy):
    write_source(toy, "north", flipped=1)
    run_step(toy, "raw_north")
    run_step(toy, "evidence")
    for parts in [("predictions",), ()]:
        with pytest.raises(NameAtlasError, match="evidence has changed since toy_model was built"):
            release_alone(toy, parts=parts)
    assert Archive(toy.home).ids() == [1]


def test_it_refuses_a_file_changed_after_its_checks(unbuilt):
    store = Store(unbuilt.home)
    for step in toy_graph(unbuilt).parts["predictions"]:
        step.run(unbuilt)
    path = store.parquet(store.record("predictions"))
    rows = pl.read_parquet(path.read_bytes())
    rows.with_columns(maleness=5.0).write_parquet(path)
    with pytest.raises(NameAtlasError, match="the files of predictions are not the ones that were checked"):
        release_alone(unbuilt)
    assert not unbuilt.release.exists()
    run_steps(unbuilt)
    assert query(unbuilt, "SELECT max(maleness) FROM predictions") == [(1,)]


def test_nothing_derived_from_an_excluded_source_is_published(toy):
    with pytest.raises(NameAtlasError, match="raw_south was read, but the settings now exclude it"):
        release_alone(toy, exclude=("south",))
    manifest, warnings = run_steps(toy, "predictions", exclude=("south",), accept_drift=True)
    assert list(manifest.parts) == ["predictions"]
    assert any("features derive from raw_south" in warning for warning in warnings)
    assert query(toy, "SELECT DISTINCT source_id FROM evidence") == [("north",)]


def test_an_input_of_the_release_never_drops_out(toy):
    (toy.mirror / "embedder").unlink()
    manifest, warnings = run_steps(toy)
    assert manifest.id == 1
    assert any("the features were not replaced" in warning for warning in warnings)
    shutil.rmtree(toy.mirror / "north")
    with pytest.raises(NameAtlasError, match="raw_north is missing, and the build is strict"):
        run_steps(toy, strict=True)
    with pytest.raises(NameAtlasError, match="raw_north is in the current release but is missing now"):
        run_steps(toy, accept_drift=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"flipped": 30}, r"20\.0% of the answers moved"), ({"names": 10}, r"30\.0% of the answers lost their evidence")],
)
def test_drift_blocks_a_release_until_it_is_accepted(toy, change, message):
    write_source(toy, "north", **change)
    with pytest.raises(NameAtlasError, match=f"{message}.*Changed sources: north.*--accept-drift"):
        run_steps(toy)
    assert (live_release(toy), Archive(toy.home).ids()) == (1, [1])
    manifest, _ = run_steps(toy, accept_drift=True)
    assert (live_release(toy), manifest.drift["accepted"]) == (2, True)


def test_pruning_keeps_what_the_kept_releases_need(toy, monkeypatch):
    monkeypatch.setattr(prune, "GRACE_SECONDS", 0)
    (toy.home / "store/raw_north/notes.txt").write_text("not the store's")
    for flipped in (1, 2):
        write_source(toy, "north", flipped=flipped)
        run_steps(toy, "predictions", keep_releases=1)
    archive, store = Archive(toy.home), Store(toy.home)
    assert archive.ids() == [3]
    assert all(store.is_intact(record) for part in archive.current().parts.values() for record in part.records.values())
    assert len(list((store.root / "predictions").glob("*/"))) == 1
    assert len(list((store.root / "evidence").glob("*/"))) == 2  # the carried study was made from the older one
    assert (store.root / "raw_north/notes.txt").exists()


def test_a_builds_earlier_releases_outlast_it_for_their_readers(unbuilt, monkeypatch):
    monkeypatch.setattr(prune, "GRACE_SECONDS", 0)
    graph, archive = toy_graph(unbuilt), Archive(unbuilt.home)
    for part in ("predictions", "features"):
        for step in graph.with_upstream(part):
            step.run(unbuilt)
        publish(graph, replace(unbuilt, parts=(part,), keep_releases=1), "one build", print)
    assert archive.ids() == [1, 2]
    monkeypatch.setattr(prune, "GRACE_SECONDS", 600)
    run_steps(unbuilt, "studies")
    assert archive.ids() == [1, 2, 3]
    monkeypatch.setattr(prune, "GRACE_SECONDS", 0)
    run_steps(unbuilt, "studies")
    assert archive.ids() == [2, 3]


def test_after_the_releases_are_deleted_ids_go_on_and_only_a_changed_file_is_set_aside(toy):
    shutil.rmtree(toy.home / "releases")
    manifest, warnings = run_steps(toy)
    assert (manifest.id, warnings, (toy.home / "set-aside").exists()) == (2, [], False)
    shutil.rmtree(toy.home / "releases")
    with duckdb.connect(toy.release) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 1; DROP TABLE release_manifest")
    manifest, [warning] = run_steps(toy)
    assert manifest.id == 3
    assert "had been changed" in warning


def test_a_build_over_a_copied_release_takes_the_next_id_and_keeps_the_copy(first_toy_release, unbuilt):
    unbuilt.home.mkdir()
    shutil.copy(first_toy_release.release, unbuilt.release)
    manifest, [warning] = run_steps(unbuilt, "features")
    assert manifest.id == 2
    assert "was no copy of a release kept here" in warning


def test_a_manifest_from_a_later_version_is_refused_in_words(toy):
    path = Archive(toy.home).folder(1) / "manifest.json"
    later = json.loads(path.read_text()) | {"format": 99}
    path.unlink()
    path.write_text(json.dumps(later))
    with pytest.raises(NameAtlasError, match="made by a newer nameatlas"):
        run_steps(toy)


def test_a_release_of_format_1_can_be_listed_and_built_upon(unbuilt):
    """The manifest is frozen here: a later format must still read it."""
    folder = Archive(unbuilt.home).folder(4)
    folder.mkdir(parents=True)
    with duckdb.connect(folder / "nameatlas.duckdb") as connection:
        connection.execute("CREATE TABLE study AS SELECT 'north' AS source_id, 1 AS since_dropped")
    record = {
        "name": "study", "version": "v", "folder": "v-1", "files": {"study.parquet": "00"}, "inputs": {},
        "findings": {"suite": [{"expectation": "rows", "success": True, "detail": None, "severity": "error"}]},
        "metadata": {"dagster/row_count": 1}, "absent": None, "excluded": False,
    }  # fmt: skip
    part = {"tables": ["study"], "records": {"study": record}, "metrics": {}, "settings": {"seed": 0}, "built_for": 4}
    manifest = {
        "id": 4, "created_at": "2027-01-02T00:00:00+00:00", "build": "b", "previous": None, "package_version": "0.1.0",
        "code_version": "c", "parts": {"studies": part}, "drift": {}, "format": 1,
        "files": {"nameatlas.duckdb": file_sha256(folder / "nameatlas.duckdb")},
    }  # fmt: skip
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder.parent / "state.json").write_text('{"current": 4, "held": false}')
    assert release_rows(Archive(unbuilt.home)).select("id", "status").rows() == [(4, "current")]
    run_steps(unbuilt, "predictions")
    assert (live_release(unbuilt), query(unbuilt, "FROM study")) == (5, [("north", 1)])


def test_macros_are_installed_with_their_table_and_a_misfit_is_explained(toy):
    def with_macro(body):
        macros = {"predictions": lambda connection: connection.execute(f"CREATE MACRO answers() AS ({body})")}
        return replace(toy_graph(toy), macros=macros)

    with pytest.raises(NameAtlasError, match=r"the macros don't fit predictions.*nameatlas build"):
        publish(with_macro("SELECT count(since_added) FROM predictions"), toy, "upgraded", print)
    publish(with_macro("SELECT count(*) FROM predictions"), toy, "upgraded", print)
    assert query(toy, "SELECT answers()") == [(300,)]
