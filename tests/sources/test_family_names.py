import json
from dataclasses import replace

import pytest

from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sources import catalogue
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.family_names import LISTED_FAMILY_NAMES

RAW = ("raw_popular_surnames", "raw_wikidata_names")
RANKED = """\ufeffCountry,Rank,Localized Name,Romanized Name
RU,2,Ивано́в,Ivanov
VN,7,,Vũ/Võ
ES,1,García,García
MK,,Ѓорѓиев,
"""


@pytest.fixture
def lists(put, monkeypatch):
    """Small files in the mirror, and a catalogue that doesn't expect the real ones' size."""
    sources = [
        source.model_copy(update={"files": tuple(file.model_copy(update={"rows": 0}) for file in source.files)})
        for source in catalogue._built_in()
    ]
    monkeypatch.setattr(catalogue, "_built_in", lambda: sources)
    put("popular_surnames", "common-surnames-by-country.csv", RANKED)
    put("wikidata_names", "family.json", json.dumps([" Null", "-ski", "O’Neill", "Peik (family name)"]))
    put("wikidata_names", "male.json", json.dumps(["Adam"]))


def listed(settings):
    steps = graph(settings).steps
    for name in (*RAW, LISTED_FAMILY_NAMES.name):
        assert not steps[name].run(settings)[0].failures
    return Store(settings.home).scan(LISTED_FAMILY_NAMES).collect().rows()


def test_each_spelling_has_one_row(settings, lists):
    assert set(listed(settings)) == {
        ("иванов", "popular_surnames", "RU", 2),
        ("ivanov", "popular_surnames", "RU", 2),
        ("vũ", "popular_surnames", "VN", 7),
        ("võ", "popular_surnames", "VN", 7),
        ("garcía", "popular_surnames", "ES", 1),
        ("ѓорѓиев", "popular_surnames", "MK", None),
        ("null", "wikidata_names", None, None),
        ("o'neill", "wikidata_names", None, None),
    }


def test_the_lists_obey_the_settings(settings, lists):
    permissive = replace(settings, licences="permissive")
    assert {source_id for _, source_id, *_ in listed(permissive)} == {"wikidata_names"}
    assert listed(replace(permissive, exclude=("wikidata_names",))) == []


def test_without_the_lists_the_table_is_empty(settings):
    assert listed(settings) == []


def test_json_of_another_shape_is_refused(settings, lists, put):
    put("wikidata_names", "family.json", '{"names": []}')
    with pytest.raises(NameAtlasError, match=r"wikidata_names: .*not a list of names"):
        listed(settings)


def test_the_lists_are_no_evidence(settings):
    readers = {name for name, step in graph(settings).steps.items() if any(each.name in RAW for each in step.upstream)}
    assert readers == {"sources", LISTED_FAMILY_NAMES.name}
