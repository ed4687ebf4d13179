import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from support.browser_app import chromium
from support.mirror import DRIFTING_NAME, FEMALE_COUNTRY, FEMALE_NAME, MALE_COUNTRY, MALE_NAME, SPLIT_NAME, YEARS

from nameatlas.cli.main import main
from nameatlas.scoring.one_name import explanation, lookup
from nameatlas.warehouse.connection import connect
from nameatlas.web.name_profile import name_profile
from nameatlas.web.world_map import world_map_html

MARKUP = "Bram</script><img src=x> {name} O'Neil\0"


@pytest.fixture(scope="module")
def connection(small_release):
    with connect(small_release.release) as opened:
        yield opened


@pytest.fixture
def released(small_release, monkeypatch):
    monkeypatch.setenv("NAMEATLAS_HOME", str(small_release.home))


def test_every_country_has_the_answer_and_the_explanation_of_a_look_up(connection):
    profile = name_profile(connection, SPLIT_NAME)
    countries = {row["country_code"]: row for row in profile.places[1:]}
    assert len(countries) >= 240
    assert countries[MALE_COUNTRY]["maleness"] > 0.8 > 0.2 > countries[FEMALE_COUNTRY]["maleness"]
    assert {code for code, row in countries.items() if row["basis"] == "country"} == {MALE_COUNTRY, FEMALE_COUNTRY}
    for code in (MALE_COUNTRY, "NA"):
        assert countries[code]["maleness"] == lookup(connection, SPLIT_NAME, code)["maleness"]
        told = [profile.steps[position]["detail"] for position in countries[code]["steps"]]
        assert told == [step["detail"] for step in explanation(connection, SPLIT_NAME, code)]


def test_the_trend_is_that_of_the_lists_after_the_country_asked_for(connection):
    trend = name_profile(connection, DRIFTING_NAME, "Italy").trend
    assert [(row["country_code"], row["has_births"]) for row in trend] == [("IT", False)] * 4 + [("US", True)] * 4
    assert [(row["birth_year"], row["maleness"] > 0.5) for row in trend[4:]] == [(y, y <= 1960) for y in YEARS]


def test_the_country_asked_for_displaces_a_larger_one(connection, monkeypatch):
    monkeypatch.setattr("nameatlas.web.name_profile._TREND_COUNTRIES", 1)
    assert {(row["place"], row["has_births"]) for row in name_profile(connection, MALE_NAME, "FR").trend} == {
        ("France", True)
    }


def test_an_unknown_name_rests_on_the_model_everywhere(connection):
    profile = name_profile(connection, "Quixabelle")
    assert {row["basis"] for row in profile.places} == {"model"}
    assert profile.trend == []


def test_names_stay_text_and_one_without_a_score_says_why(connection):
    page = BeautifulSoup(world_map_html(connection, [MARKUP, "J. K."], plotly_src="/plotly.js"), "html.parser")
    assert [heading.text for heading in page.select("h2")] == [MARKUP.replace("\0", " "), "J. K."]
    assert [tag["src"] for tag in page.select("[src]")] == ["/plotly.js"]
    assert f"No score: {lookup(connection, 'J. K.')['reason']}" in page.text


def test_the_command_writes_one_page_to_a_file_or_a_pipe(released, tmp_path, capsysbinary):
    assert main(["map", MALE_NAME, "--compare", FEMALE_NAME, "-o", str(tmp_path / "map.html")]) == 0
    assert main(["map", MALE_NAME, "--compare", FEMALE_NAME]) == 0
    saved = (tmp_path / "map.html").read_bytes()
    assert saved == capsysbinary.readouterr().out
    page = BeautifulSoup(saved, "html.parser")
    assert len(page.select(".map")) == 2
    assert page.h1.text == f"{MALE_NAME} and {FEMALE_NAME} around the world"
    assert "nameatlas release 1 of " in page.select_one(".release").text
    assert not page.select("[src]")


@pytest.mark.parametrize(("name", "file", "message"), [("123", "map.html", "digits"), (MALE_NAME, "map.png", ".html")])
def test_the_command_refuses_what_it_cannot_draw(released, tmp_path, capsys, name, file, message):
    assert main(["map", name, "-o", str(tmp_path / file)]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_before_any_build_the_command_says_to_build(tmp_path, capsys):
    assert main(["map", MALE_NAME, "-o", str(tmp_path / "map.html")]) == 1
    assert "nameatlas build predictions" in capsys.readouterr().err


@pytest.mark.services
def test_the_saved_page_draws_offline_on_a_phone(released, tmp_path):
    file, requests, errors = tmp_path / "map.html", [], []
    assert main(["map", MALE_NAME, "--compare", DRIFTING_NAME, "--country", "FR", "-o", str(file)]) == 0
    with chromium() as browser, browser.new_page(viewport={"width": 340, "height": 700}, offline=True) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        countries = page.locator("#map-0 .choroplethlocation")
        expect(countries).to_have_count(174, timeout=30_000)
        expect(page.locator("#trend-1 .point")).to_have_count(len(YEARS), timeout=30_000)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        expect(page.locator("#why-0")).to_contain_text("France has evidence of its own")
        colours = "(chart) => Object.fromEntries(chart.data.map((line) => [line.name, line.line.color]))"
        first, second = (page.locator(f"#trend-{at}").evaluate(colours) for at in (0, 1))
        assert first == second
        assert len(set(first.values())) == 2

        page.check("[value=basis]")
        fills = "[...document.querySelectorAll('#map-0 .choroplethlocation')].map((each) => each.getAttribute('fill'))"
        page.wait_for_function(f"new Set({fills}).size === 2")
    assert requests == [file.as_uri()]
    assert errors == []
