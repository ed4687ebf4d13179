import multiprocessing

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME, SPLIT_NAME

import nameatlas
from nameatlas.scoring.batches import SCORE_COLUMNS, SHARE_COLUMNS

pytestmark = pytest.mark.usefixtures("released")
PEOPLE = {"who": [MALE_NAME, None, FEMALE_NAME, MALE_NAME], "team": [2, None, 1, 2]}
KINDS = [pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table, pa.record_batch]


def as_polars(frame):
    return frame.collect() if isinstance(frame, pl.LazyFrame) else pl.DataFrame(frame)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_table_comes_back_as_its_kind(kind):
    frame = kind(PEOPLE)
    results = (
        nameatlas.predict(frame, name="who"),
        nameatlas.share(frame, name="who", by="team"),
        nameatlas.share(frame, name="who"),
    )
    assert {type(result) for result in results} == {type(frame)}
    scored, by_team, whole = map(as_polars, results)
    assert scored.columns == [*PEOPLE, *SCORE_COLUMNS] and whole.columns == list(SHARE_COLUMNS)
    assert scored["perceived_gender"].to_list() == ["male", None, "female", "male"]
    assert by_team.select("team", "rows", "scored").rows() == [(1, 1, 1), (2, 2, 2), (None, 1, 0)]


def test_pandas_keeps_its_index_and_dtypes_and_the_original_is_untouched():
    frame = pd.DataFrame(
        {
            "name": pd.array([DRIFTING_NAME, DRIFTING_NAME, 7], dtype=object),
            "country": pd.Categorical(["US", "US", None]),
            "born": pd.to_datetime(["1930-01-02", "2020-03-04", None]),
            0: pd.array([1, None, 3], dtype="Int8"),
            "reason": [object()] * 3,
        },
        index=pd.Index(["b", "a", "a"], name="key"),
    )
    before = frame.copy()
    result = nameatlas.predict(frame)
    pd.testing.assert_frame_equal(result.iloc[:, :5], before)
    pd.testing.assert_frame_equal(frame, before)
    assert result["perceived_gender"].tolist()[:2] == ["male", "female"] and result["reason_1"].notna().iloc[2]
    assert nameatlas.share(frame, by=["country", 0]).dtypes.iloc[:2].tolist() == frame.dtypes[["country", 0]].tolist()


@pytest.mark.parametrize(
    ("kind", "table"),
    [(list, pl.DataFrame), (pa.array, pl.DataFrame), (pl.Series, pl.DataFrame), (pd.Series, pd.DataFrame)],
)
def test_names_without_a_table_get_one(kind, table):
    found = nameatlas.predict(kind([f"{SPLIT_NAME} Doe", None]), country="Italy")
    assert type(found) is table and list(found.columns) == ["name", *SCORE_COLUMNS]
    assert as_polars(found)["perceived_gender"].to_list() == ["male", None]


def test_a_series_keeps_its_name_and_index():
    found = nameatlas.predict(pd.Series([MALE_NAME], index=["x"], name="who"))
    assert found.loc["x", ["who", "perceived_gender"]].tolist() == [MALE_NAME, "male"]
    with pytest.raises(nameatlas.NameAtlasError, match="people's names"):
        nameatlas.predict(pl.Series("last_name", ["Doe"]))
    assert nameatlas.share([MALE_NAME, FEMALE_NAME])["scored"].item() == 2


def test_a_lazy_frame_is_read_only_when_its_query_runs(tmp_path):
    people = pl.DataFrame(PEOPLE)
    query = nameatlas.predict(pl.scan_parquet("later.parquet", schema=people.schema), "who", order="given-first")
    people.write_parquet("later.parquet")
    expected = nameatlas.predict(people, "who", order="given-first")
    query.sink_parquet("scored.parquet")
    assert pl.read_parquet("scored.parquet").equals(expected)
    for step in (
        lambda rows: rows.head(3).filter(pl.col("maleness") > 0.5).select("team"),
        lambda rows: rows.filter(pl.col("maleness") < 0.5).head(1),
    ):
        assert step(query).collect().equals(step(expected))


def test_an_empty_table_gets_the_same_types():
    people = pl.DataFrame(PEOPLE)
    assert nameatlas.predict(people.clear(), "who").schema == nameatlas.predict(people, "who").schema


def test_mistakes_are_named(tmp_path):
    with pytest.raises(nameatlas.NameAtlasError, match="no column 'site', only 'who', 'team'"):
        nameatlas.share(pl.DataFrame(PEOPLE), "who", by="site")
    with pytest.raises(nameatlas.NameAtlasError, match="no release"):
        nameatlas.predict(pl.DataFrame(PEOPLE), "who", release=tmp_path / "none.duckdb")
    with pytest.raises(TypeError, match="for one name"):
        nameatlas.predict(MALE_NAME)
    with pytest.raises(nameatlas.NameAtlasError, match="no column 'author'"):
        nameatlas.predict(pl.LazyFrame(PEOPLE), "author")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_is_refused_and_does_not_hang():
    nameatlas.predict(people := pa.table(PEOPLE), "who")
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(nameatlas.NameAtlasError, match="spawn"):
        pool.apply_async(nameatlas.predict, (people, "who")).get(timeout=20)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_table_is_split(kind):
    papers = kind({"authors": [f"Doe, {MALE_NAME}; Poe, {FEMALE_NAME}", f"{MALE_NAME} Doe"], "id": [7, 8]})
    found = as_polars(nameatlas.predict(papers, split=True))
    assert found.select("id", "perceived_gender").rows() == [(7, "male"), (7, "female"), (8, "male")]
    assert as_polars(nameatlas.share(papers, split=True, by="person_position"))["rows"].to_list() == [2, 1]
