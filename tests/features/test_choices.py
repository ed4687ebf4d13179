import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import dagster as dg
import duckdb
import polars as pl
import pytest
from support.feature_world import NAMES, feature_table, run_steps, write_inputs, write_model, write_release
from xgboost import Booster

from nameatlas import NameAtlasError, Ranker
from nameatlas.assets.rankings import rankings_asset
from nameatlas.models.ranker.clicks import Choice
from nameatlas.ranker.choices import ChoiceStore
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.features import NAME_FEATURES

# A file as format 1 wrote it. Never edit this: every later version must open it.
FORMAT_1 = """
CREATE TABLE profiles (profile TEXT PRIMARY KEY, filters TEXT NOT NULL DEFAULT '{}');
CREATE TABLE choices (position INTEGER PRIMARY KEY, profile TEXT NOT NULL REFERENCES profiles, round_id TEXT NOT NULL,
    picked TEXT NOT NULL, shown TEXT NOT NULL, chosen_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (profile, round_id));
INSERT INTO profiles VALUES ('ada', '{"sex": "male", "initial": "K"}');
INSERT INTO choices VALUES (1, 'ada', 'first', 'Kalo', '["Bada", "Kalo", "Tumy"]', '2027-01-02 08:00:00');
PRAGMA user_version = 1;
"""
NAMESAKES = """
INSERT INTO profiles (profile) VALUES ('Sam'), ('sam');
INSERT INTO choices (profile, round_id, picked, shown) VALUES
    ('Sam', 'first', 'Hjh', '["Hjh", "Bada"]'), ('Sam', 'second', 'Tumy', '["Mr", "Bada", "Tumy"]'),
    ('sam', 'first', 'Bada', '["Bada", "Kalo"]');
"""
WRITER = """
import itertools, pathlib, sys, uuid
from nameatlas.models.ranker.clicks import Choice
from nameatlas.ranker.choices import ChoiceStore
store = ChoiceStore(pathlib.Path(sys.argv[1]))
store.create("ada")
for _ in itertools.count():
    choice = Choice(uuid.uuid4().hex, "Kalo", ("Kalo", "Bada"))
    store.add("ada", choice)
    print(choice.round_id, flush=True)
"""


def execute(store, script):
    with closing(sqlite3.connect(store.path)) as database:
        database.executescript(script)


def test_a_file_of_format_1_opens(released):
    execute(ChoiceStore(released.home), FORMAT_1)
    ranker = Ranker("ada")
    assert ranker.choices == (Choice("first", "Kalo", ("Bada", "Kalo", "Tumy")),)
    assert ranker.filters.given() == {"sex": "male", "initial": "K"}
    ranker.choose("Kalus")
    assert [choice.picked for choice in ranker.choices] == ["Kalo", "Kalus"]


def test_the_upgrade_keeps_every_row_of_format_1(tmp_path):
    store = ChoiceStore(tmp_path)
    execute(store, FORMAT_1 + NAMESAKES)
    with closing(sqlite3.connect(store.path)) as database:
        before = [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("profiles", "choices")]
        assert len(set(store.profile_ids().values())) == 3
        after = [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("profiles", "choices")]
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
    assert [[row[:-1] for row in rows] for rows in after] == before


def test_profiles_of_format_1_that_differ_only_in_case_stay_apart(released):
    execute(ChoiceStore(released.home), FORMAT_1 + NAMESAKES)
    assert [len(Ranker(profile).choices) for profile in ("Sam", "sam", "ADA")] == [2, 1, 1]
    with pytest.raises(NameAtlasError, match="“Sam” or “sam”"):
        Ranker("SAM")
    Ranker("sam").rename("Sammy")
    assert [len(Ranker(profile).choices) for profile in ("SAM", "sammy")] == [2, 1]


def test_a_pick_that_has_left_the_names_is_kept_and_counts_when_it_returns(released):
    execute(ChoiceStore(released.home), FORMAT_1 + NAMESAKES)
    sam = Ranker("Sam")
    assert (sam.passed_over, sam.top(1)) == (["Hjh"], ["Tumy"])
    table = feature_table().with_columns(pl.col("name").replace("Kalo", "Hjh"))
    write_release(released, table=table)
    assert Ranker("Sam").passed_over == []
    assert "Hjh" in Ranker("Sam").top(10)


def test_an_open_ranker_follows_a_renaming_and_refuses_after_a_deletion(released):
    held = Ranker("ada")
    Ranker("Ada").choose("Kalo")
    Ranker("bob").choose("Bada")
    assert held.profile == "Ada"
    with pytest.raises(NameAtlasError, match="already a profile called “bob”"):
        held.rename("BOB")
    Ranker("ada").rename("Eve")
    held.choose("Tumy")
    assert [choice.picked for choice in Ranker("eve").choices] == ["Kalo", "Tumy"]
    Ranker("eve").delete()
    with pytest.raises(NameAtlasError, match="deleted"):
        held.choose("Kalo")
    assert ChoiceStore(released.home).profiles() == ["bob"]
    assert Ranker("Eve").choices == ()


def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path):
    store = ChoiceStore(tmp_path)
    execute(store, FORMAT_1 + "PRAGMA user_version = 99;")
    for content, message in ((store.path.read_bytes(), "newer nameatlas"), (b"damaged" * 100, "left as it was")):
        store.path.write_bytes(content)
        with pytest.raises(NameAtlasError, match=message):
            store.add("ada", Choice("second", "Kalo", ()))
        assert store.path.read_bytes() == content


def test_writers_at_once_lose_nothing_and_a_repeated_click_counts_once(tmp_path):
    clicks = [Choice(str(number // 2), "Kalo", ("Bada",)) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ChoiceStore(tmp_path).create, ["ada"] * 8))) == 1
        list(pool.map(lambda click: ChoiceStore(tmp_path).add("ada", click), clicks))
    assert sorted(ChoiceStore(tmp_path).choices("ada"), key=lambda choice: int(choice.round_id)) == clicks[::2]


def test_a_kill_loses_no_choice_that_was_confirmed(tmp_path):
    confirmed = set()
    for writes in (1, 4, 9, 15):
        with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE, text=True) as writer:
            confirmed |= {writer.stdout.readline().strip() for _ in range(writes)}
            writer.kill()
        assert confirmed <= {choice.round_id for choice in ChoiceStore(tmp_path).choices("ada")}


def test_two_rankers_on_one_profile_each_keep_their_own_round(released):
    one, other = Ranker("ada", seed=1), Ranker("ada", seed=2)
    rounds = [tuple(one.round()), tuple(other.round())]
    one.choose(rounds[0][0])
    other.choose(rounds[1][0])
    assert [choice.shown for choice in one.choices] == rounds
    assert one.top() == other.top()


def test_the_rankings_asset_saves_each_profile_outside_the_release(tmp_path):
    settings = Settings.load(embedding_model=write_model(tmp_path))
    write_inputs(settings, NAMES[:300])
    run_steps(settings)
    write_release(settings, table=Store(settings.home).scan(NAME_FEATURES).collect())
    release = settings.release.read_bytes()
    profiles = {"ada": NAMES[:4], "../x'; --": NAMES[4:6]}
    for profile, picks in profiles.items():
        ranker = Ranker(profile, seed=0)
        for name in picks:
            ranker.choose(name)
    assert dg.materialize(
        [rankings_asset(settings)], resources={"nameatlas": dg.ResourceDefinition.hardcoded_resource(settings)}
    ).success
    folder = settings.home / "rankings"
    query = "SELECT profile, model_file, list(name ORDER BY rank) FROM read_parquet(?) GROUP BY ALL"
    saved = duckdb.execute(query, [str(folder / "rankings.parquet")]).fetchall()
    for profile, _, names in saved:
        assert sorted(names) == sorted(NAMES[:300])
        assert names[:3] == Ranker(profile).top(3)  # further down, rounding can swap near ties
    assert {Booster(model_file=folder / file).attr("profile") for _, file, _ in saved} == set(profiles)
    assert settings.release.read_bytes() == release
