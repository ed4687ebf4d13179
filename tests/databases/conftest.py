import uuid
from contextlib import closing

import pytest
from support.postgres import postgres_server

from nameatlas.databases.entry import TableEntry
from nameatlas.databases.scored_table import keep_scored


class Client:
    """The team's own session, through another driver than ours."""

    def __init__(self, url):
        import psycopg2

        self.url, self.connection = url, psycopg2.connect(url, client_encoding="UTF8")
        self.connection.autocommit = True

    def __call__(self, sql):
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def close(self):
        self.connection.close()

    def new_database(self, options=""):
        name = f"test_{uuid.uuid4().hex}"
        self(f"CREATE DATABASE {name} {options}")
        return closing(Client(f"{self.url.rpartition('/')[0]}/{name}"))

    def waiting_sessions(self):
        return self("SELECT count(*) FROM pg_locks WHERE NOT granted")[0][0]


@pytest.fixture(scope="module")
def server():
    with postgres_server() as url, closing(Client(url)) as client:
        yield client


@pytest.fixture
def sql(server):
    """A new database, with three people in it."""
    with server.new_database() as client:
        client("CREATE TABLE people (id int PRIMARY KEY, name text, country text)")
        client("INSERT INTO people VALUES (1, 'Brama Kol', 'US'), (2, 'Bramor Kol', 'US'), (3, 'Andrevi Kol', 'IT')")
        yield client


@pytest.fixture
def score(sql, small_release):
    def run(table_id="people", **keys):
        entry = {"connection": sql.url, "query": "SELECT * FROM people", "table": "scored"} | keys
        return keep_scored(table_id, TableEntry(**entry), small_release.release)

    return run
