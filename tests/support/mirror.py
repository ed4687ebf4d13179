"""A small invented world, on which the whole graph builds in seconds. Its published lists teach the models."""

import csv
import json
import os
import random
from itertools import product
from pathlib import Path

from nameatlas.warehouse.settings import Settings

MALE_ENDINGS = ("or", "us", "ek")
FEMALE_ENDINGS = ("a", "ine", "elle")
# Male in the first country and female in the second.
SPLIT_NAME, MALE_COUNTRY, FEMALE_COUNTRY = "Andrevi", "IT", "DE"
# Borne by both sexes equally, wherever it is known.
UNISEX_NAME = "Kimry"
# In the US, male up to 1960 and female from 1990.
DRIFTING_NAME = "Leslin"
# Common in every country.
MALE_NAME, FEMALE_NAME = "Bramor", "Brama"
YEARS = (1930, 1960, 1990, 2020)

_STEMS = ["".join(parts) for parts in product("BDFGKLMNPRSTVZ", "aeiou", "dlmnrstv", ("", "ab", "il", "on", "ur"))]

SOURCES = {
    "us_births": {"file": "us_births.csv", "country": "US", "kind": "births", "suppression_floor": 5},
    "fr_births": {"file": "fr_births.csv", "country": "FR", "kind": "births"},
    "europe_residents": {"file": "europe_residents.csv", "kind": "residents"},
    "india_labels": {"file": "india_labels.csv", "country": "IN", "kind": "label"},
}


def small_settings(tmp_path, **changes):
    """Settings for a fresh home under `tmp_path`. Every built-in source is missing, and `names_dataset` excluded."""
    return Settings(**_world(tmp_path) | changes)


def small_environment(tmp_path, **changes):
    """The same world as `tmp_path/nameatlas.toml`, and the environment in which a subprocess finds it."""
    values = _world(tmp_path) | changes
    tables = values.pop("sources")
    lines = _toml_lines(values)
    for source_id, entry in tables.items():
        lines += [f"[sources.{source_id}]", *_toml_lines(entry)]
    (tmp_path / "nameatlas.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NAMEATLAS_")}
    return inherited | {f"NAMEATLAS_{name.upper()}": str(values[name] or "") for name in ("folder", "home", "mirror")}


def _toml_lines(values):
    return [f"{key} = {json.dumps(value, default=str)}" for key, value in values.items() if value is not None]


def _world(folder: Path):
    (folder / "mirror").mkdir(parents=True, exist_ok=True)
    _write_lists(folder)
    return {
        "home": folder / "home",
        "mirror": folder / "mirror",
        "folder": folder,
        "exclude": ("names_dataset",),
        "grid_names": 100,
        "feature_names": 300,
        "sources": {source_id: entry | {"publish": True} for source_id, entry in SOURCES.items()},
    }


def _write_lists(folder):
    chance = random.Random(0)
    endings = [("M", MALE_ENDINGS), ("F", FEMALE_ENDINGS)]
    names = [(stem + chance.choice(some), sex) for stem in chance.sample(_STEMS, 1500) for sex, some in endings]
    us = [(*row, year) for year in YEARS for row in _head_counts(names[:1400], chance, floor=5)]
    us += [(DRIFTING_NAME, sex, 950 if (sex == "M") == (year <= 1960) else 50, year) for year in YEARS for sex in "MF"]
    fr = [(*row, year) for year in YEARS[2:] for row in _head_counts(names[800:2000], chance)]
    europe = [(*row, code) for code in ("IT", "DE", "ES") for row in _head_counts(chance.sample(names, 900), chance)]
    europe += [(SPLIT_NAME, "M", 9000, MALE_COUNTRY), (SPLIT_NAME, "F", 60, MALE_COUNTRY)]
    europe += [(SPLIT_NAME, "F", 9000, FEMALE_COUNTRY), (SPLIT_NAME, "M", 60, FEMALE_COUNTRY)]
    _write(folder / "us_births.csv", ["name", "sex", "count", "year"], us)
    _write(folder / "fr_births.csv", ["name", "sex", "count", "year"], fr)
    _write(folder / "europe_residents.csv", ["name", "sex", "count", "country"], europe)
    _write(folder / "india_labels.csv", ["name", "sex"], names[1800:])


def _head_counts(names, chance, floor=1):
    """Few names are common and many are rare; one bearer in a hundred is of the other sex."""
    rows = [(MALE_NAME, "M", 8000), (FEMALE_NAME, "F", 8000), (UNISEX_NAME, "M", 2000), (UNISEX_NAME, "F", 2000)]
    for name, sex in names:
        count = int(10 ** chance.uniform(0.5, 3.2))
        rows += [(name, sex, count), (name, "F" if sex == "M" else "M", count // 100)]
    return [row for row in rows if row[2] >= floor]


def _write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
