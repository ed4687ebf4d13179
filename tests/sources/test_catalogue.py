import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pycountry
import pytest

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion

ROOT = Path(__file__).parents[2]


def left_out(settings, **changes):
    changed = replace(settings, **changes)
    return {source.id for source in catalogue(changed) if exclusion(source, changed)}


def test_every_source_can_be_fetched_and_placed(settings):
    for source in catalogue(settings):
        assert source.files or source.reader == "names_dataset"
        assert source.country is None or pycountry.countries.get(alpha_2=source.country)
        for file in source.files:
            assert file.url.startswith("https://") and file.rows
            assert not file.pinned or (file.sha256 and re.search(r"/[0-9a-f]{40}/", file.url))


def test_compilations_name_sources_of_the_catalogue(settings):
    origins = tomllib.loads((ROOT / "warehouse/sources/readers/wgnd.toml").read_text(encoding="utf-8"))["origins"]
    named = {*origins.values(), *(each for source in catalogue(settings) for each in source.compiled_from)}
    assert named <= {source.id for source in catalogue(settings)}


def test_the_manual_lists_every_source_with_its_licence(settings):
    lines = (ROOT / "docs/sources.md").read_text(encoding="utf-8").splitlines()
    for source in catalogue(settings):
        [line] = [line for line in lines if line.startswith(f"| `{source.id}`")]
        assert source.licence in line
        assert line.endswith("| no |" if source.id in left_out(settings, licences="permissive") else "| yes |")


def test_only_the_non_commercial_source_is_opt_in(settings):
    assert left_out(settings) == {"cn_chinesenames"}
    assert left_out(settings, include=("cn_chinesenames",), exclude=("us_ssa",)) == {"us_ssa"}


def test_the_permissive_preset_outranks_an_opt_in_and_spares_team_lists(settings):
    out = left_out(settings, licences="permissive", include=("cn_chinesenames",), sources={"own": {"file": "a.csv"}})
    assert {"names_dataset", "cn_chinesenames", "br_ibge", "michael_namdict", "wgnd1_nocountry"} <= out
    assert not {"us_ssa", "wgnd2", "own"} & out


def test_a_misspelt_exclusion_is_an_error(settings):
    with pytest.raises(NameAtlasError, match="did you mean names_dataset"):
        left_out(settings, exclude=("names-dataset",))
