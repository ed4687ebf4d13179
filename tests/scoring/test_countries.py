import pytest

import nameatlas
from nameatlas.warehouse.names.countries import countries

UNKNOWN = "unknown"


@pytest.fixture(scope="module")
def resolve(small_release):
    codes = dict(countries().select("country_id", "country_code").iter_rows())

    def run(values):
        query = "WITH column_ AS (SELECT unnest(?) AS country) FROM _na_countries('column_')"
        found = connection.execute(query, [values]).fetchall()
        return {value: UNKNOWN if is_unknown else codes.get(number) for value, number, is_unknown in found}

    with nameatlas.connect(small_release.release) as connection:
        yield run


@pytest.mark.parametrize(
    "column",
    [
        {"N/A": None, "n.a.": None, "#N/A": None, "<NA>": None, "--": None, " ": None, "NULL": None, "NA": "NA"},
        {"Italia": "IT", "Allemagne": "DE", "Россия": "RU", "日本": "JP", "pt_BR": "BR", "en-GB": "GB", "EL": "GR"},
        {"French": "FR", "Dutch": "NL", "Peoples R China": "CN", "The Netherlands": "NL", "USSR": UNKNOWN},
        {"deutsch": "DE", "Française": "FR", "italienne": "IT", "española": "ES", "portugiesisch": "PT"},
        {"380": "IT", "004": "AF", "276.0": "DE", "999": UNKNOWN},
        {"1": UNKNOWN, "44": UNKNOWN, "49": UNKNOWN},
        {"BRN": "BN"},
        {"BRN": "BN", "DEU": "DE", "FRA": "FR", "ENG": "GB", "NLD": "NL"},
        {"BRN": "BH", "GER": "DE", "FRA": "FR", "CHI": "CL", "RSA": "ZA"},
        {"GA": "GA", "CO": "CO", "CA": "CA", "Georgia": "GE"},
        {"GA": "US", "CO": "US", "CA": "US", "TX": "US", "Germany": "DE"},
        {"GA": "GA", "GB": "GB", "FR": "FR", "TX": "US"},
        {"Georgia": "US", "Ohio": "US"},
        {"SP": UNKNOWN, "RS": UNKNOWN, "MG": UNKNOWN},
    ],
)
def test_a_column_decides_what_its_values_mean(resolve, column):
    assert resolve(list(column)) == column


def test_every_country_answers_to_its_code_and_its_name_alone_and_in_company(resolve):
    for column in ("country_code", "country"):
        expected = dict(countries().select(value=column, code="country_code").iter_rows())
        assert resolve(list(expected)) == expected
    assert all(resolve([code]) == {code: code} for code in ("PR", "GU", "NL", "SA", "MA"))
