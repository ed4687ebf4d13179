from dataclasses import replace

import pytest
from support.source_rows import raw_rows

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.sources.obtain import obtain
from nameatlas.warehouse.sources.status import provenance
from nameatlas.warehouse.sources.updates import mirror_state, refresh_unpinned


def test_a_file_cut_at_any_point_is_refused(settings, only_source, listing, put):
    whole = listing(200)
    only_source({"a.csv": whole})
    line_ends = [at + 1 for at, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    for length in [*line_ends[1::9], *line_ends[-3:], *range(30, len(whole), 151), len(whole) - 2]:
        put("town", "a.csv", whole[:length])
        with pytest.raises(NameAtlasError, match=r"source town: .*cut short"):
            raw_rows(settings, "town")


@pytest.mark.parametrize(("rows", "stem"), [(210, "Name"), (190, "Other")], ids=["longer", "a little shorter"])
def test_another_edition_is_read_and_said_to_differ(settings, only_source, listing, put, rows, stem):
    source = only_source({"a.csv": listing(200)})
    put("town", "a.csv", listing(200))
    assert provenance(obtain(source, settings))["matches_pin"]
    put("town", "a.csv", listing(rows, stem))
    assert raw_rows(settings, "town").height == rows
    assert provenance(obtain(source, settings))["note"] == "differs from its pin: a.csv"


def test_the_next_edition_of_a_lone_file_may_have_another_name(settings, only_source, listing, put):
    only_source({"2020.csv": listing(5)})
    put("town", "2021.csv", listing(6))
    assert raw_rows(settings, "town").height == 6
    put("town", "2022.csv", listing(7))
    with pytest.raises(NameAtlasError, match="several files"):
        raw_rows(settings, "town")


def test_a_further_year_is_read_but_a_second_copy_is_not(settings, only_source, listing, put):
    only_source({"2019.csv": listing(5), "2020.csv": listing(5)}, part=r"(?P<year>\d{4})\.csv")
    for name in ("2019.csv", "2020.csv", "2021.csv", "old 2020.csv", "2021.csv.bak"):
        put("town", name, listing(5))
    assert raw_rows(settings, "town")["birth_year"].to_list() == [2019] * 5 + [2020] * 5 + [2021] * 5


def test_later_years_may_lie_apart_or_be_absent_but_count_once(settings, only_source, listing, put):
    years = range(2019, 2023)
    only_source({f"{year}.csv": listing(1) for year in years}, part=r"(?P<year>\d{4})\.csv", optional_from=2021)
    put("town", "2019.csv", listing(1))
    with pytest.raises(NameAtlasError, match=r"lacks 2020\.csv$"):
        raw_rows(settings, "town")
    put("town", "2020.csv", listing(1))
    assert raw_rows(settings, "town").height == 2
    put("town_2021", "2022.csv", listing(1))
    with pytest.raises(NameAtlasError, match=r"lacks 2021\.csv$"):
        raw_rows(settings, "town")
    put("town_2021", "2021.csv", listing(1))
    put("town", "2021.csv", listing(1))
    assert raw_rows(settings, "town")["birth_year"].to_list() == list(years)


def test_a_source_with_one_of_its_files_gone_fails(settings, only_source, listing, put):
    only_source({"a.csv": listing(5), "b.csv": listing(6)})
    put("town", "a.csv", listing(5))
    with pytest.raises(NameAtlasError, match=r"source town: .* lacks b\.csv") as raised:
        raw_rows(settings, "town")
    assert not isinstance(raised.value, MissingInputError)


def test_with_a_mirror_the_cache_is_read_but_nothing_is_downloaded(settings, only_source, listing, publisher):
    only_source({"a.csv": listing(5)}, pinned=False)
    with pytest.raises(MissingInputError, match="not in the mirror"):
        raw_rows(settings, "town")
    assert refresh_unpinned(settings) == publisher.answers == []
    raw_rows(replace(settings, mirror=None), "town")
    assert raw_rows(settings, "town").height == 5
    assert publisher.answers == [200]


def test_a_mirror_that_is_not_there_is_an_error(settings):
    with pytest.raises(NameAtlasError, match="is not a folder"):
        raw_rows(replace(settings, mirror=settings.mirror / "typo"), "us_ssa")


def test_the_mirror_state_changes_for_the_changed_source_alone(settings, put):
    assert mirror_state(settings) == {}
    put("us_ssa", "names.zip", "1")
    put("ch_bfs", "orig.csv", "1")
    before = mirror_state(settings)
    put("ch_bfs", "orig.csv", "12")
    put("us_ssa", ".hidden", "1")
    after = mirror_state(settings)
    assert [source_id for source_id in after if after[source_id] != before[source_id]] == ["ch_bfs"]
