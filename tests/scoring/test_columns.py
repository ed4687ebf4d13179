import pytest
from support.mirror import FEMALE_NAME, MALE_NAME, SPLIT_NAME

from nameatlas.scoring.columns import PeopleColumns


@pytest.mark.parametrize(
    ("headings", "found"),
    [
        (["Full Name", "First Name", "COUNTRY"], {"name": "Full Name", "country": "COUNTRY"}),
        (["LastName", "FirstName", "D.O.B."], {"given": "FirstName", "family": "LastName", "birth_year": "D.O.B."}),
        (["Name", "Vorname"], {"given": "Vorname"}),
        (["title", "author", "year"], {"name": "author"}),
        (["name", "given_name", "perceived_gender"], {"name": "name"}),
    ],
)
def test_obvious_columns_are_found(headings, found):
    assert PeopleColumns().found_in(headings).chosen == found


def test_a_choice_wins_and_an_empty_one_turns_a_column_off():
    asked = PeopleColumns(name="WHO", country="")
    assert asked.found_in(["name", "who", "country", "born"]).chosen == {"name": "who", "birth_year": "born"}


@pytest.mark.parametrize("options", [(), ("--name", "person"), ("--name", "who", "--country", "IT")])
def test_a_column_that_is_not_found_brings_the_list_of_columns(run, options):
    result = run("predict", "-", *options, stdin=b"id,who,surname\n1,Al,Doe\n")
    assert result.status == 1 and "'id', 'who', 'surname'" in result.err


def test_a_family_name_is_never_taken_for_the_given_name(run):
    content = f"last,first\n{FEMALE_NAME},{MALE_NAME}\n{MALE_NAME},\n,{FEMALE_NAME}\n{MALE_NAME},J.\n"
    assert run("predict", "-", stdin=content.encode()).column("perceived_gender") == ["male", "", "female", ""]


def test_the_users_columns_keep_their_names_and_their_use(run):
    result = run("predict", "-", stdin=f"name,country_code,Maleness,maleness_1\n{SPLIT_NAME},deu,a,b\n".encode())
    row = dict(zip(*result.grid, strict=True))
    assert (row["country_code"], row["Maleness"], row["maleness_1"]) == ("deu", "a", "b")
    assert row["country_code_1"] == "DE" and float(row["maleness_2"]) < 0.2
    assert "'maleness_2'" in result.err
