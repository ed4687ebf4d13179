"""`score` and its fellows, on a user's own tables, views and CTEs."""

import duckdb
import pytest
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME, SPLIT_NAME

import nameatlas
from nameatlas.warehouse.sql import sql_text


@pytest.fixture(scope="module")
def client(small_release):
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH {sql_text(small_release.release)} AS atlas (READ_ONLY)")
        yield connection.execute("SET search_path = 'memory,atlas'")


def through(client, macro, columns):
    return client.sql(f"WITH people AS (SELECT {columns}) FROM {macro}('people')").pl().row(0, named=True)


@pytest.mark.parametrize(
    "columns",
    [
        f"'{SPLIT_NAME} Doe' AS full_name, 'ITA' AS country_code",
        f"'{SPLIT_NAME}' AS \"First Name\", 'Doe' AS LastName, 'Italian' AS nationality",
        f"'{SPLIT_NAME}' AS prenom, '{FEMALE_NAME}' AS nom, 'Italie' AS pays",
        f"'{SPLIT_NAME} Doe' AS name, 'A.' AS first_name, 'Doe' AS family, 'DE' AS nation, 'IT' AS country",
        f"'{SPLIT_NAME} Doe' AS name, 'IT' AS country, 'brama' AS given_name, 'female' AS perceived_gender",
    ],
)
def test_the_usual_columns_are_used(client, columns):
    *_, given_name, country, _, label, _, _, _ = through(client, "score", columns).values()
    assert (given_name, country, label) == (SPLIT_NAME.lower(), "IT", "male")


def test_a_family_name_beside_a_name_and_a_date_of_birth_count(client):
    found = through(client, "score", f"'{DRIFTING_NAME}' AS name, 'Qzillová' AS family, 'CZ' AS country")
    assert found["maleness"] < 0.1
    found = through(client, "score", f"'{DRIFTING_NAME}' AS name, DATE '1930-01-02' AS dob, 'US' AS country")
    assert found["maleness"] > 0.9


@pytest.mark.parametrize("macro", ["score", "female_shares_of", "explanations_of"])
def test_a_relation_without_names_is_an_error(client, macro):
    with pytest.raises(duckdb.Error, match="call it `name`"):
        through(client, macro, f"'{MALE_NAME} Doe' AS author, 'Doe' AS family")


def test_each_view_scores_its_own_table_and_shares_take_stored_scores(client):
    for table, name in (("men", MALE_NAME), ("women", FEMALE_NAME)):
        client.execute(f"CREATE TABLE {table} AS SELECT '{name} Doe' AS name, range % 2 AS cohort FROM range(6)")
        client.execute(f"CREATE VIEW scored_{table} AS FROM score('memory.main.{table}')")
    labels = "SELECT DISTINCT m.perceived_gender, w.perceived_gender FROM scored_men AS m, scored_women AS w"
    assert client.sql(labels).fetchall() == [("male", "female")]
    client.execute("CREATE TABLE stored AS SELECT * EXCLUDE (name) FROM scored_women")
    assert client.sql("FROM female_shares_of('stored')").pl().equals(client.sql("FROM female_shares_of('women')").pl())
    with pytest.raises(duckdb.Error, match="from 0 to 1"):
        through(client, "female_shares_of", "95 AS maleness")


def test_the_macros_work_on_a_cursor_and_say_what_a_bare_attach_lacks(small_release):
    cursor = (connection := nameatlas.connect(small_release.release)).cursor()
    if duckdb.__version__.startswith("1."):  # its cursors always start in `memory`
        cursor.execute("USE nameatlas")
    assert cursor.sql(f"SELECT maleness('{MALE_NAME}') > 0.9").fetchall() == [(True,)]
    connection.close()
    with duckdb.connect() as bare, pytest.raises(duckdb.CatalogException, match="needs_the_release_on_search_path"):
        bare.execute(f"ATTACH {sql_text(small_release.release)} AS atlas (READ_ONLY); FROM atlas.score('people')")
