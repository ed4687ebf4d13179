import polars as pl
import pytest
from support.mirror import FEMALE_NAME, MALE_NAME, SPLIT_NAME

import nameatlas
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.finding import find_columns
from nameatlas.scoring.sample import Sample

GIVEN, FAMILY = [MALE_NAME, FEMALE_NAME, SPLIT_NAME], ["Doe", "Poe", "Roe"]
WHOLE = [f"{given} {family}" for given, family in zip(GIVEN, FAMILY, strict=True)]
INITIALS = [f"{given} JA" for given in GIVEN]
CODES, PLACES, OTHER, BLANK = ["IT", "DE", "FR"], ["Italia", "Francia", "Italia"], ["editor", "author", "x"], [""] * 3


@pytest.fixture(scope="module")
def find(small_release):
    def run(table, **asked):
        rows = pl.DataFrame(table)
        return find_columns(Sample(connection, rows.columns, rows.get_column), PeopleColumns(**asked))

    with nameatlas.connect(small_release.release) as connection:
        yield run


@pytest.mark.parametrize(
    "columns",
    [
        {"Full Name": (WHOLE, "name"), "First Name": (GIVEN, "given"), "COUNTRY": (CODES, "country")},
        {"LastName": (FAMILY, "family"), "FirstName": (GIVEN, "given"), "D.O.B.": (BLANK, "birth_year")},
        {"Name": (FAMILY, "family"), "Vorname": (GIVEN, "given"), "Anrede": (["Herr", "Frau", "Prof. Dr."], "title")},
        {"Name": (WHOLE, "name"), "Given Name": (GIVEN, "given"), "Additional Name": (BLANK, "middle")},
        {"Name": (["Acme Ltd"] * 3, None), "First name": (GIVEN, "given"), "Surname": (FAMILY, "family")},
        {"Nom du lieu": (OTHER, None), "Nom de l'élu": (FAMILY, "family"), "Prenom de l'élu": (GIVEN, "given")},
        {"Cognome": (FAMILY, "family"), "Nome": (GIVEN, "given"), "Provenienza": (PLACES, "country")},
        {"Naam": (FAMILY, "family"), "Doopnaam": (GIVEN, "given"), "taal": (["it", "de", "fr"], None)},
        {"title": (["Mrs Dalloway"] * 3, None), "author": (WHOLE, "name"), "year": (["2020"] * 3, None)},
        {"AU": (INITIALS, None), "AF": (WHOLE, "name"), "flag": (["NA", "NO", "NA"], None)},
        {"display_name": (["On lakes"] * 3, None), "authors": (WHOLE, "name")},
        {"Deal owner": (WHOLE, None), "Osallistuja": (WHOLE, "name"), "role": (OTHER, None), "x": (CODES, "country")},
        {"name": (WHOLE, "name"), "given_name": (GIVEN, None), "perceived_gender": (OTHER, None)},
        {"name": (WHOLE, "name"), "Home country": (CODES, "country"), "Company country": (PLACES, None)},
        {"Nombre": (["1", "2", "3"], None), "Responsable": (WHOLE, "name"), "Department": (["IT", "HR", "PR"], None)},
        {"name": (WHOLE, "name"), "from": (CODES, None), "to": (PLACES, None)},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_each_column_gets_its_role(find, columns):
    found = find({heading: cells for heading, (cells, _) in columns.items()})
    assert found.chosen == {role: heading for heading, (_, role) in columns.items() if role}


@pytest.mark.parametrize("headings", [("winner", "loser"), ("Billing first name", "Shipping first name")])
def test_equally_likely_columns_bring_a_question(find, headings):
    with pytest.raises(ValueError, match=f"several columns.*{headings[0]}.*{headings[1]}"):
        find(dict.fromkeys(headings, GIVEN))


def test_a_chosen_name_takes_its_own_country(find):
    table = {"winner_name": WHOLE, "winner_country": CODES, "loser_name": WHOLE, "loser_country": PLACES}
    assert find(table, name="loser_name").country == "loser_country"


def test_a_choice_wins_and_an_empty_one_turns_a_column_off(find):
    table = {"name": WHOLE, "who": WHOLE, "Salutation": ["Mr"] * 3, "country": CODES, "born": BLANK}
    assert find(table, name="WHO", country="").chosen == {"name": "who", "birth_year": "born"}


def test_each_row_uses_the_columns_that_it_has(run):
    rows = [f"{MALE_NAME} Doe,,IT,", f",{FEMALE_NAME},,DE", f"{MALE_NAME} Doe,J.,N/A,", f",{MALE_NAME},Oz,"]
    content = "\n".join(["full_name,first_name,Business Country,Home Country", *rows]).encode()
    result = run("predict", "-", "--default-country", "France", stdin=content)
    assert result.column("perceived_gender") == ["male", "female", "male", "male"]
    assert result.column("country_code") == ["IT", "DE", "FR", ""]
    assert "Unknown country ignored in 1 of 4 rows: 'Oz'." in result.err
    assert "'Oz' is not known" in run("predict", "-", "--default-country", "Oz", stdin=content).err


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
