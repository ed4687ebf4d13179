"""What holds for every asset of the real graph."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import dagster as dg
import pytest
import yaml

from nameatlas import assets
from nameatlas.assets.settings_resource import RunSettings
from nameatlas.assets.step import Step
from nameatlas.cli.commands import build
from nameatlas.pipelines.automation import definitions
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import KEYS, PARTS, Settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def steps():
    return graph(Settings())


@pytest.fixture(scope="module")
def defs(steps):
    return definitions(steps, Settings())


def test_the_definitions_load_and_the_workspace_points_at_them(defs, steps):
    dg.Definitions.validate_loadable(defs)
    [location] = yaml.safe_load((ROOT / "workspace.yaml").read_text())["load_from"]
    assert isinstance(import_module(location["python_module"]["module_name"]).defs, dg.Definitions)
    assert tuple(steps.parts) == PARTS
    assert (*PARTS, "tables") == build.PARTS


def test_every_step_is_in_the_graph_once(steps):
    modules = [import_module(f"nameatlas.assets.{module.name}") for module in iter_modules(assets.__path__)]
    defined = {value.output.name for module in modules for value in vars(module).values() if isinstance(value, Step)}
    assert defined - steps.steps.keys() == set()
    assert len(steps.steps) == sum(map(len, steps.parts.values()))


def test_every_asset_behind_the_release_is_described_grouped_and_versioned(defs):
    published = dg.AssetSelection.assets("release", "released_features", "released_studies")
    behind = published.upstream().resolve(defs.resolve_asset_graph())
    specs = [spec for spec in defs.resolve_all_asset_specs() if spec.key in behind]
    assert {spec.key for spec in defs.resolve_all_asset_specs()} - behind == {dg.AssetKey("rankings")}
    lacking = [
        spec.key for spec in specs if not (spec.description and spec.code_version and spec.group_name != "default")
    ]
    assert lacking == []


def test_shards_and_private_tables_stay_out_of_the_lineage(defs):
    assert [key for key in defs.resolve_all_asset_keys() if re.search("^_na_|_shard_", key.path[-1])] == []


def test_a_prefix_is_on_every_key_so_that_a_teams_own_assets_do_not_clash():
    settings = Settings(key_prefix="names/atlas")
    own = [dg.asset(name=name, deps=[["names", "atlas", "release"]])(lambda: None) for name in ("countries", "sources")]
    merged = dg.Definitions.merge(definitions(graph(settings), settings), dg.Definitions(assets=own))
    dg.Definitions.validate_loadable(merged)
    assert {key for key in merged.resolve_all_asset_keys() if key.path[0] != "names"} == {each.key for each in own}


def test_the_keys_and_jobs_that_the_manual_names_exist(defs):
    assert {"release", "sources", "evidence", "predictions"} <= {key.path[0] for key in defs.resolve_all_asset_keys()}
    assert {job.name for job in defs.jobs} == {"build_predictions", "build_features", "build_studies", "build_all"}


def test_the_schedule_the_sensors_and_the_settings_are_described(defs):
    assert [each.name for each in (*defs.schedules, *defs.sensors) if not each.description] == []
    assert [name for name, field in RunSettings.model_fields.items() if not field.description or name not in KEYS] == []


def test_every_step_is_checked_and_every_check_described(steps):
    assert [name for name, step in steps.steps.items() if not step.all_checks] == []
    assert [check for step in steps.steps.values() for check in step.all_checks if not check.__doc__] == []


def test_every_column_has_a_meaning_and_its_lineage_exists(steps):
    tables = [step.output for step in steps.steps.values() if isinstance(step.output, Table)]
    known = {f"{prefix}.{name}" for table in tables for name in table.schema for prefix in (table.name, "*")}
    columns = [column for table in tables for column in table.columns]
    assert [column.name for column in columns if not column.meaning] == []
    assert {origin for column in columns for origin in column.derived_from} - known == set()


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("import nameatlas.pipelines.definitions", {"tensorflow", "keras", "great_expectations", "umap", "xgboost"}),
        ("from nameatlas.cli.main import parser; parser()", {"dagster", "polars", "duckdb", "rich"}),
    ],
    ids=["code location", "help"],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, heavy):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert heavy & set(loaded.split()) == set()
