"""What can be wrong with an entry before any database is asked."""

import json
import traceback

import pytest

from nameatlas import NameAtlasError
from nameatlas.databases.address import Address
from nameatlas.databases.entry import table_entries
from nameatlas.databases.session import transaction
from nameatlas.warehouse.settings import Settings

URL = "postgresql://ana:hunter2@127.0.0.1/crm"
ENTRY = f'connection = "{URL}"\nquery = "TABLE people"\n'


def settings_from(folder, text):
    (folder / "nameatlas.toml").write_text(text)
    return Settings.load(folder=folder)


def test_the_settings_show_no_password(tmp_path):
    settings = settings_from(tmp_path, f"[tables.people]\n{ENTRY}table = 'crm.\"Scored people\"'")
    entries = table_entries(settings)
    assert entries["people"].connection == URL
    assert "hunter2" not in f"{settings} {json.dumps(settings.without_secrets())} {entries} {Address.parse(URL)}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"[tables.people]\n{ENTRY}", "table: Field required"),
        (f"[tables.people]\n{ENTRY}table = 'scored people'", "write it as in SQL"),
        (f"[tables.people]\n{ENTRY}table = 't'\npassword = 'hunter2'", "password: Extra inputs"),
        (f"[tables.People]\n{ENTRY}table = 't'", "choose an id"),
        (f"[tables]\n{ENTRY}", "valid dictionary"),
        (f"[[tables]]\n{ENTRY}", r"as \[tables.<id>\]"),
        (f"[[tables]]\n{ENTRY}table = 't'", r"as \[tables.<id>\]"),
    ],
)
def test_a_faulty_entry_is_explained_without_its_password(tmp_path, text, cause):
    with pytest.raises(NameAtlasError, match=cause) as caught:
        table_entries(settings_from(tmp_path, text))
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "connection",
    [
        "postgresql://ana:hunter@2@127.0.0.1/crm",
        "postgresql://ana:hunter/2@127.0.0.1/crm",
        "postgresql://ana:hunter%2z@127.0.0.1/crm",
        "postgresql://127.0.0.1/crm?password=2&hunter",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_url_that_a_driver_would_quote_is_refused(connection):
    with pytest.raises(NameAtlasError, match="`connection` is not a URL") as caught:
        Address.parse(connection)
    assert "hunter" not in str(caught.value)


def test_a_variable_is_a_whole_url_or_a_password(monkeypatch):
    monkeypatch.setenv("URL", "postgresql+psycopg2://ana:a%40b@db/crm?sslpassword=c\n")
    monkeypatch.setenv("PASSWORD", "a@b")
    whole = Address.parse("${URL}")
    assert (whole.scheme, whole.without_secrets("a%40b a@b =c")) == ("postgresql", "*** *** =***")
    assert Address.parse("postgres://ana:${PASSWORD}@db/crm").rest == "ana:a%40b@db/crm"
    assert Address.parse("postgres://db/crm?password=${PASSWORD}").rest == "db/crm?password=a%40b"


def test_another_kind_of_database_is_refused():
    with pytest.raises(NameAtlasError, match="must start with postgresql://"), transaction("mysql:///crm"):
        pass
