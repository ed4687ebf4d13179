"""A table in a real PostgreSQL: its answers, its types, and what a run may and may not change."""

import io
import json
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.postgres import PASSWORD
from support.toy_runs import eventually, running

from nameatlas import NameAtlasError
from nameatlas.cli.main import main
from nameatlas.databases.scored_table import LostRowsError

pytestmark = pytest.mark.services
LABELS = "SELECT id, perceived_gender FROM scored ORDER BY id"
FIRST_LABELS = [(1, "female"), (2, "male"), (3, "male")]
MOVE_ANDREVI = "UPDATE people SET country = 'DE' WHERE id = 3"
LATER_LABELS = [(1, "female"), (2, "male"), (3, "female")]


def as_csv(sql, query):
    with sql.connection.cursor() as cursor:
        cursor.copy_expert(f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)", file := io.BytesIO())
    return file.getvalue()


def columns(sql, table):
    return sql(
        f"""SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
            WHERE attrelid = '{table}'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
    )


def failure(action, **keys):
    """The message of an error that has no cause for a log to show."""
    with pytest.raises(NameAtlasError) as caught:
        action(**keys)
    assert caught.value.__cause__ is None
    assert caught.value.__suppress_context__ or caught.value.__context__ is None
    return str(caught.value)


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("SELECT id, name, country, born FROM crowd", {}),
        ("SELECT id, 'Kol ' || split_part(name, ' ', 1) AS name FROM crowd", {"order": "family-first"}),
        ("SELECT id, split_part(name, ' ', 1) AS first_name, 'Kol' AS surname FROM crowd", {"default_country": "DE"}),
        ("SELECT id, name AS x, born::timestamptz AS y FROM crowd", {"name": "x", "birth_year": "y"}),
        ("SELECT id, name || '; Brama Kol' AS authors, country FROM crowd", {"split": True}),
    ],
)
def test_the_answers_are_those_of_predict_on_a_file(sql, score, small_release, tmp_path, monkeypatch, query, keys):
    sql(
        """CREATE TABLE crowd AS SELECT row_number() OVER () AS id, *
           FROM unnest(ARRAY['Andrevi Kol', 'Leslin Kol', 'Kol, Brama', 'Mrs Kimry Kol', 'Zorbelle Ü', 'RenÃ©a Kol',
                             'Kol Holdings Ltd', 'Bram&#0;a', '', NULL]) AS name,
                unnest(ARRAY['IT', 'Germany', 'US', 'Narnia', NULL]::varchar(9)[]) AS country,
                unnest(ARRAY['1930-05-01', '2020-05-01', NULL]::date[]) AS born"""
    )
    score(query=query, **keys)
    (tmp_path / "in.csv").write_bytes(as_csv(sql, f"{query} ORDER BY id"))
    flags = [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in keys.items()]
    monkeypatch.setenv("NAMEATLAS_HOME", str(small_release.home))
    assert main(["predict", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv"), *flags]) == 0
    found, expected = (
        pl.read_csv(file, null_values="") for file in (as_csv(sql, "TABLE scored"), tmp_path / "out.csv")
    )
    assert found["maleness"].n_unique() > 4
    assert_frame_equal(found, expected, check_row_order=False, check_exact=True)


def test_every_column_keeps_its_type_and_its_values(sql, score):
    sql(
        """CREATE TYPE mood AS ENUM ('calm');
           CREATE TABLE rich AS SELECT
               'Brama Kol'::char(20) AS name, 12345678901234567890.12::numeric(30, 2) AS amount, 'NaN'::numeric AS odd,
               gen_random_uuid() AS key, now() AS seen, 'infinity'::timestamp AS until, '{"a":  1}'::json AS raw,
               '{"a": [1]}'::jsonb AS document, '{{1,2},{3,NULL}}'::int[] AS grid, '{a,"b c"}'::text[] AS tags,
               '1 mon 2 days'::interval AS wait, '10.0.0.0/8'::cidr AS network, '\\x00ff'::bytea AS bytes,
               'calm'::mood AS mood, int4range(1, 5) AS span, point(1, 2) AS place, '12:00+02'::timetz AS opens,
               people AS whole_row FROM people WHERE id = 1;
           INSERT INTO rich DEFAULT VALUES"""
    )
    for _ in ("made", "replaced"):
        sql("INSERT INTO rich SELECT * FROM rich")
        result = score(query="TABLE rich")
        assert (result.reused, result.scored) == (False, result.rows / 2)
        assert columns(sql, "scored")[:18] == columns(sql, "rich")
        own = ", ".join(name for name, _ in columns(sql, "rich"))
        assert sorted(sql(f"SELECT ROW({own})::text FROM scored")) == sorted(sql("SELECT rich::text FROM rich"))


def test_an_array_of_authors_is_split(sql, score):
    score(query="SELECT ARRAY['Brama Kol', 'Bramor Kol'] AS authors", split=True)
    assert sql("SELECT person_position, perceived_gender FROM scored ORDER BY 1") == [(1, "female"), (2, "male")]


def test_odd_names_stay_names_and_our_columns_give_way(sql, score):
    sql('CREATE SCHEMA "Sales \'27"')
    query = """SELECT name AS "Full ""Name"" %s", 7 AS "Maleness", country AS country_code, id AS "order",
                      1 AS "^.*$" FROM people WHERE name LIKE '%a Kol'; -- the women"""
    table = '"Sales \'27"."Scored.""x""; DROP TABLE people"'
    for _ in ("made", "replaced"):
        sql("UPDATE people SET id = id + 10")
        score(query=query, table=table, name='Full "Name" %s')
    assert sql(f'SELECT "Maleness", maleness_1 < 0.1, country_code_1, "order" FROM {table}') == [(7, True, "US", 21)]
    score(table="Public.Order")
    assert sql('SELECT count(*) FROM "order"') == [(3,)]


def test_a_database_in_another_encoding_and_date_style(server, score):
    with server.new_database("TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'") as latin:
        query = "SELECT 'Léslin Kol' AS name, 'US' AS country, DATE '1930-02-01' AS birth_date"
        score(connection=f"{latin.url}?options=-cDateStyle%3DGerman", query=query)
        assert latin("SELECT given_name, perceived_gender, reason FROM scored") == [("leslin", "male", None)]


def test_no_rows_make_an_empty_table(sql, score):
    sql("DELETE FROM people")
    assert (score().rows, score().reused) == (0, True)
    sql("INSERT INTO people VALUES (1, 'Brama Kol', 'US')")
    assert score().scored == 1
    sql("DELETE FROM people")
    assert (score().reused, sql(LABELS)) == (False, [])


def test_it_scores_again_only_after_a_change(sql, score):
    query = "SELECT *, 1.5 AS weight FROM people"
    assert not score(query=query).reused
    versions = sql("SELECT xmin FROM scored")
    assert score(query=f"{query} ORDER BY id DESC").reused
    assert sql("SELECT xmin FROM scored") == versions
    for change in (MOVE_ANDREVI, "UPDATE people SET id = 0 WHERE id = 1", "DELETE FROM scored WHERE id = 2"):
        sql(change)
        assert [score(query=query).reused for _ in range(2)] == [False, True]
    assert not score(query=query.replace("1.5", "1.5::float")).reused
    assert not score(query=query.replace("1.5", "1.5::float"), country="").reused


def test_grants_views_and_indexes_outlive_new_rows_and_new_columns(sql, score):
    score()
    sql("CREATE VIEW labels AS SELECT id, perceived_gender FROM scored; CREATE UNIQUE INDEX by_id ON scored (id)")
    sql("GRANT SELECT ON scored TO pg_monitor; CREATE PUBLICATION replicated FOR TABLE scored")
    sql(MOVE_ANDREVI)
    score(query="SELECT id, name::varchar(40), country AS nationality, 1 AS extra FROM people")
    assert sql("SELECT * FROM labels ORDER BY id") == LATER_LABELS
    kept = sql("SELECT has_table_privilege('pg_monitor', 'scored', 'SELECT'), to_regclass('by_id')")
    assert kept == [(True, "by_id")]
    assert sql("SELECT name, nationality, extra FROM scored WHERE id = 3") == [("Andrevi Kol", "DE", 1)]
    assert ("name", "character varying(40)") in columns(sql, "scored")
    assert "view labels depends on column id" in failure(score, query="SELECT name FROM people")
    assert sql(LABELS) == LATER_LABELS


def test_an_ordinary_user_needs_only_to_read_and_to_create(sql, score):
    sql("CREATE USER scorer PASSWORD 'other'; CREATE SCHEMA own AUTHORIZATION scorer")
    keys = {"connection": sql.url.replace(f"admin:{PASSWORD}", "scorer:other"), "table": "own.scored"}
    assert "permission denied for table people" in failure(score, **keys)
    sql("GRANT SELECT ON people TO scorer")
    assert score(**keys).scored == score(**keys, country="").scored == 3


@pytest.mark.parametrize(
    ("table", "preparation", "cause"),
    [
        ("people", "SELECT 1", "doesn't say that nameatlas made it"),
        ("copied", "CREATE TABLE copied (LIKE scored INCLUDING ALL); INSERT INTO copied TABLE scored", "doesn't say"),
        ("shown", "CREATE VIEW shown AS TABLE scored", "doesn't say"),
        ("scored", "ALTER TABLE scored ADD checked_by text DEFAULT 'us'", "added, dropped or renamed a column"),
    ],
)
def test_it_never_writes_to_what_it_did_not_make(sql, score, table, preparation, cause):
    score()
    sql(f"{preparation}; {MOVE_ANDREVI}")
    before = sql(f"TABLE {table}")
    assert cause in failure(score, table=table)
    assert sql(f"TABLE {table}") == before


def test_it_leaves_another_entrys_table_and_rows_that_refer_to_its_own(sql, score):
    score()
    assert "was made from [tables.people]" in failure(score, table_id="staff")
    sql("ALTER TABLE scored ADD UNIQUE (id); CREATE TABLE notes (id int REFERENCES scored (id) ON DELETE CASCADE)")
    sql(f"INSERT INTO notes VALUES (1); {MOVE_ANDREVI}")
    assert "would change notes" in failure(score)
    assert sql("TABLE notes") == [(1,)]


def before_the_last_insert(sql, body):
    sql(f"CREATE FUNCTION hook() RETURNS trigger AS 'BEGIN {body}; END' LANGUAGE plpgsql")
    sql("CREATE TRIGGER hook BEFORE INSERT ON scored FOR EACH ROW WHEN (NEW.id = 3) EXECUTE FUNCTION hook()")


def test_a_table_that_would_lose_rows_stays_as_it_was(sql, score):
    score()
    sql(MOVE_ANDREVI)
    before_the_last_insert(sql, "RETURN NULL")
    with pytest.raises(LostRowsError, match="would hold 2 rows, of 3"):
        score()
    assert sql(LABELS) == FIRST_LABELS


@pytest.fixture
def held_up(sql, score):
    """Until the lock is let go, the next run waits with the old rows deleted and some of the new ones written."""
    score()
    sql(MOVE_ANDREVI)
    before_the_last_insert(sql, "PERFORM pg_advisory_xact_lock(1); RETURN NEW")
    sql("SELECT pg_advisory_lock(1)")


@pytest.mark.parametrize("victim", ["process", "session"])
def test_a_kill_in_the_middle_leaves_the_old_table_and_nothing_else(sql, score, held_up, small_release, victim):
    code = """import json, sys
from nameatlas.databases.entry import TableEntry
from nameatlas.databases.scored_table import keep_scored
keep_scored("people", TableEntry(**json.loads(sys.argv[1])), sys.argv[2])"""
    entry = json.dumps({"connection": sql.url, "query": "TABLE people", "table": "scored"})
    with running([sys.executable, "-c", code, entry, small_release.release]) as process:
        eventually(sql.waiting_sessions)
        assert sql(LABELS) == FIRST_LABELS
        if victim == "process":
            process.kill()
        else:
            sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted")
        assert process.wait() == (-signal.SIGKILL if victim == "process" else 1)
    sql("SELECT pg_advisory_unlock(1)")
    eventually(lambda: sql("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()") == [(1,)])
    assert sql(LABELS) == FIRST_LABELS
    assert sql("SELECT relname FROM pg_stat_user_tables ORDER BY 1") == [("people",), ("scored",)]
    assert (score().reused, sql(LABELS)) == (False, LATER_LABELS)


def test_of_two_runs_at_once_the_second_waits_and_finds_the_work_done(sql, score, held_up):
    strict = f"{sql.url}?options=-cdefault_transaction_isolation%3Dserializable"
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(score, connection=strict) for _ in range(2)]
        try:
            eventually(lambda: sql.waiting_sessions() == 2 or any(run.done() for run in runs))
        finally:
            sql("SELECT pg_advisory_unlock(1)")
    assert sorted(run.result().reused for run in runs) == [False, True]
    assert sql(LABELS) == LATER_LABELS


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"query": "SELECT name, name::int AS number FROM people"}, "SQLSTATE 22P02"),
        ({"query": "SELECT nme FROM people WHERE name <> 'Brama Kol'"}, 'column "nme" does not exist'),
        ({"query": "SELECT * FROM people a JOIN people b ON true"}, "specified more than once"),
        ({"query": "WITH gone AS (DELETE FROM people RETURNING *) TABLE gone"}, "data-modifying"),
        ({"query": "SELECT id FROM people"}, "choose one of 'id' with the key `name`"),
        ({"name": "nom"}, "'nom'"),
        ({"table": "nowhere.scored"}, 'schema "nowhere" does not exist'),
    ],
)
def test_an_error_names_its_cause_and_quotes_no_row(sql, score, keys, cause):
    message = failure(score, **keys)
    assert cause in message
    assert "Kol" not in message
    assert sql("SELECT count(*), to_regclass('scored') FROM people") == [(3, None)]


@pytest.mark.parametrize("when", ["IMMEDIATE", "DEFERRED"])
def test_a_broken_constraint_quotes_no_row(sql, score, when):
    score()
    sql(f"ALTER TABLE scored ADD UNIQUE (name) INITIALLY {when}; INSERT INTO people VALUES (4, 'Brama Kol', 'US')")
    message = failure(score)
    assert "SQLSTATE 23505" in message
    assert "Kol" not in message


def test_a_password_comes_from_the_environment_as_it_is_and_shows_in_no_error(sql, score, monkeypatch):
    password = "se@cr/et%zz#?&"
    sql(f"CREATE USER careful SUPERUSER PASSWORD '{password}'")
    url = sql.url.replace(f"admin:{PASSWORD}", "careful:${CRM_PASSWORD}")
    assert "CRM_PASSWORD, which is not set" in failure(score, connection=url)
    monkeypatch.setenv("CRM_PASSWORD", password)
    assert score(connection=url).scored == 3
    monkeypatch.setenv("CRM_PASSWORD", "wrong")
    assert "password authentication failed" in failure(score, connection=url)
    # libpq quotes the whole of a URL whose brackets don't close.
    message = failure(score, connection=sql.url.replace("@", "@["))
    assert "admin:***@" in message
    assert PASSWORD not in message
