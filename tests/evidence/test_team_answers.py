"""A team's list keeps its secrets, retrains nothing and moves only its own names."""

import json
import shutil
from dataclasses import replace

import pytest
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME, UNISEX_NAME, small_settings
from support.webhook import webhook

import nameatlas
from nameatlas.pipelines.build import build
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.diff import compare

FAMILIES = [f"Secretov{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
STAFF = [
    *((f"Zyxwor {family}", "F", "SE") for family in [*FAMILIES[:4], MALE_NAME]),
    *((f"Dr. {family}", "F", "SE") for family in FAMILIES[:5]),
    *((f"Rarezed {family}", "M", "SE") for family in FAMILIES[:4]),
    *[("Rarezed Secretova", "M", "SE")] * 9,
    *((f"{UNISEX_NAME} {family}", "F", "SE") for family in FAMILIES),
    *((f"Secretovich {name}", sex, "HU") for name, sex in [(MALE_NAME, "M"), (FEMALE_NAME, "F")]),
    *((f"Secretovich Given{letter}", "M", "HU") for letter in "abcde"),
    ("secret@example.org", "F", "SE"),
]
OWN_NAMES = {"zyxwor", UNISEX_NAME.lower(), MALE_NAME.lower(), FEMALE_NAME.lower()}


def with_staff(settings, rows, **entry):
    lines = "".join(f"{name},{sex},{country},1987\n" for name, sex, country in rows)
    (settings.folder / "staff list.csv").write_text("name,sex,country,birth year\n" + lines)
    return replace(settings, sources=settings.sources | {"staff": {"file": "staff list.csv"} | entry})


def copy_of(small_release, folder):
    shutil.copytree(small_release.folder, folder / "world", symlinks=True)
    return small_settings(folder / "world")


def rows(release, query):
    with nameatlas.connect(release) as connection:
        return connection.execute(query).fetchall()


def files_holding(text, settings):
    """Outside the store, which is where the list is worked on."""
    files = [
        path for path in settings.home.rglob("*") if path.is_file() and settings.home / "store" not in path.parents
    ]
    return [path for path in files if text in path.read_bytes().lower()]


@pytest.fixture(scope="module")
def staffed(small_release, tmp_path_factory):
    settings = with_staff(copy_of(small_release, tmp_path_factory.mktemp("staff")), STAFF)
    outcome = build(settings, ["predictions"])
    outcome.raise_on_failure()
    return settings, outcome


def test_nothing_of_a_private_list_is_in_the_release_or_the_logs(staffed):
    settings, _ = staffed
    with nameatlas.connect(settings.release) as release:
        for (table,) in release.execute("SELECT table_name FROM duckdb_tables()").fetchall():
            found = release.execute(
                f"FROM {table} AS t WHERE regexp_matches(t::VARCHAR, '(?i)secreto|secret@|rarezed|given[a-e]\\b')"
            )
            assert found.fetchall() == [], table
    assert files_holding(b"secretov", settings) == files_holding(b"secret@", settings) == []
    assert rows(settings.release, "FROM evidence WHERE source_id = 'staff'") == []
    explained = nameatlas.explain("Zyxwor", "SE", release=settings.release)["step"].to_list()
    assert "private lists" in explained and not [step for step in explained if "source" in step]
    dropped = "SELECT reason, example FROM dropped_rows WHERE source_id = 'staff'"
    assert rows(settings.release, dropped) == [("digits or symbols", None), ("no name", None)]


def test_a_row_or_a_count_takes_five_bearers(staffed, small_release):
    settings, _ = staffed
    new = rows(settings.release, "FROM predictions WHERE name_key = 'zyxwor' ORDER BY country_code")
    assert [(country, basis, count) for _, country, _, basis, count in new] == [
        ("SE", "country", 5),
        (None, "world", 5),
    ]
    assert all(maleness < 0.3 for _, _, maleness, _, _ in new)  # five women outweigh a male ending
    shape = f"SELECT * EXCLUDE (maleness) FROM predictions WHERE name_key = '{MALE_NAME.lower()}' ORDER BY ALL"
    assert rows(settings.release, shape) == rows(small_release.release, shape)


def test_a_list_retrains_nothing_and_moves_only_its_own_names(staffed, small_release):
    settings, outcome = staffed
    assert not {"names", "character_net", "ngram_weights", "pooling"} & {each.step for each in outcome.of_kind("built")}
    before, after = (set(rows(each.release, "FROM predictions")) for each in (small_release, settings))
    assert {"zyxwor", "kimry"} <= {row[0] for row in before ^ after} <= OWN_NAMES
    in_sweden = f"SELECT maleness('{UNISEX_NAME}', 'SE')"
    assert rows(settings.release, in_sweden)[0][0] < 0.2 < rows(small_release.release, in_sweden)[0][0]
    archive = Archive(settings.home)
    assert set(compare(archive, archive.require(1), archive.require(2)).relabelled["changed_by"]) == {"staff"}


def test_a_published_list_with_later_years_moves_no_other_names_years(small_release, tmp_path):
    settings = copy_of(small_release, tmp_path)
    (settings.folder / "later.csv").write_text(
        f"name,sex,count,year\n{UNISEX_NAME},M,90,2050\n{UNISEX_NAME},F,10,2050\n"
    )
    later = {"file": "later.csv", "country": "US", "publish": True}
    build(replace(settings, sources=settings.sources | {"later": later}), ["predictions"]).raise_on_failure()
    query = f"SELECT maleness('{DRIFTING_NAME}', 'US', birth_year := 2031)"
    assert rows(settings.release, query) == rows(small_release.release, query)
    assert rows(settings.release, query)[0][0] < 0.1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, sex: (name, "Secretova"), "should hold a sex .* from row 1 "),
        (lambda name, sex: (name, "MF"[sex == "M"]), "the sexes of staff look swapped"),
    ],
    ids=["a wrong cell", "swapped since the last edition"],
)
def test_a_failure_shows_no_cell_and_posts_no_path(staffed, tmp_path, change, cause):
    settings = with_staff(copy_of(staffed[0], tmp_path), [(*change(name, sex), place) for name, sex, place in STAFF])
    with webhook() as (url, received), pytest.raises(nameatlas.NameAtlasError, match=cause) as raised:
        build(replace(settings, webhook_url=url), ["predictions"]).raise_on_failure()
    posted = json.dumps(received)
    assert "raw_staff" in posted
    assert "Secretov" not in posted + str(raised.value)
    assert "staff list" not in posted and tmp_path.name not in posted
    assert files_holding(b"secretov", settings) == []


def test_private_lists_alone_give_a_release_of_their_common_names(tmp_path):
    settings = small_settings(tmp_path)
    settings = with_staff(replace(settings, sources={"fr_births": {"file": "fr_births.csv", "country": "FR"}}), STAFF)
    build(settings, ["predictions"]).raise_on_failure()
    assert rows(settings.release, "FROM evidence") == []
    assert rows(settings.release, "SELECT min(people) FROM targets") == [(5,)]
    assert rows(settings.release, f"SELECT maleness('{MALE_NAME}', 'FR') > 0.9, maleness('Zyxwor', 'SE') < 0.5") == [
        (True, True)
    ]
    assert files_holding(b"secretov", settings) == files_holding(b"rarezed", settings) == []
