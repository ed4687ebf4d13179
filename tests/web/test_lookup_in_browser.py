import shutil

import duckdb
import pytest
from playwright.sync_api import expect
from support.browser_app import HOSTILE, PHONE, fits_its_window, running_app, slow
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_COUNTRY, MALE_NAME, SPLIT_NAME

from nameatlas.scoring.one_name import explanation
from nameatlas.warehouse.connection import connect

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def url(small_release):
    with running_app(small_release.home) as address:
        yield address


def look_up(page, **fields):
    for field, text in fields.items():
        page.fill(f"#lookup [name={field}]", text)
    page.keyboard.press("Enter")


def test_the_card_and_the_map_give_the_releases_own_explanation(page, url, small_release):
    page.goto(f"{url}/#lookup?name={DRIFTING_NAME}&country=US&year=1930")
    with connect(small_release.release) as connection:
        in_the_us, in_italy = (explanation(connection, DRIFTING_NAME, country, 1930) for country in ("US", "IT"))
    expect(page.locator("#answers .detail")).to_contain_text([step["detail"] for step in in_the_us])
    expect(page.locator("#answers")).to_contain_text("1930 is used")
    world = page.frame_locator("#world-map")
    expect(world.locator(".choroplethlocation").first).to_be_attached()
    world.locator("#place-0").select_option("IT")
    expect(world.locator("#why-0 .detail")).to_contain_text([step["detail"] for step in in_italy])
    look_up(page, name="Mrs. Smith")
    expect(page.locator("#answers")).to_contain_text("“Mrs.” decides")
    expect(page.locator("#answers")).to_contain_text("the birth year is not used")
    expect(page.locator("#answers")).not_to_contain_text("null")


def test_reload_and_back_show_what_the_address_holds(page, url):
    page.goto(url)
    look_up(page, name=SPLIT_NAME, country=MALE_COUNTRY, year="1990", compare=FEMALE_NAME)
    expect(page.locator("#answers strong")).to_have_text(["male", "female"])
    expect(page.frame_locator("#world-map").locator("h2")).to_have_text([SPLIT_NAME, FEMALE_NAME])
    look_up(page, name=MALE_NAME, country="", year="", compare="")
    expect(page.frame_locator("#world-map").locator("h2")).to_have_text([MALE_NAME])
    page.go_back()
    expect(page.locator("#answers h3")).to_have_text([f"{SPLIT_NAME} in Italy", f"{FEMALE_NAME} in Italy"])
    page.reload()
    expect(page.locator("#answers strong")).to_have_text(["male", "female"])
    expect(page.locator("[name=year]")).to_have_value("1990")
    page.click("#to-ranker")
    expect(page.locator("#unbuilt")).to_contain_text("nameatlas build features")


def test_a_slow_answer_never_lands_under_another_name_and_failures_show(page, url):
    page.goto(url)
    first = f"**/api/lookup?name={MALE_NAME}"
    with page.expect_response(first) as late, slow(page, first):
        look_up(page, name=MALE_NAME)
        expect(page.locator("#answers")).to_contain_text("Looking it up")
        look_up(page, name=FEMALE_NAME)
        expect(page.locator("#answers strong")).to_have_text("female")
    late.value.finished()
    expect(page.frame_locator("#world-map").locator("h2")).to_have_text([FEMALE_NAME])
    expect(page.locator("#answers h3")).to_have_text(f"{FEMALE_NAME} worldwide")
    for path, holder, message in (("api/lookup", "#answers", "can't reach"), ("world-map", "#world", "could not")):
        page.route(f"**/{path}?*", lambda route: route.abort(), times=1)
        look_up(page, name=MALE_NAME)
        expect(page.locator(f"{holder} .failed")).to_contain_text(message)
        expect(page.locator("#world-map")).to_have_count(0)


def test_long_and_hostile_names_stay_text_and_fit_a_phone(page, url):
    page.set_viewport_size(PHONE)
    page.goto(url)
    look_up(page, name=HOSTILE, compare="Bramor" * 6)
    expect(page.locator("#answers h3").first).to_have_text(f"{HOSTILE} worldwide")
    expect(page.frame_locator("#world-map").locator(".choroplethlocation").first).to_be_attached()
    assert fits_its_window(page)
    assert fits_its_window(page.frames[1])
    look_up(page, name="W" * 200)
    expect(page.locator("#answers h3").first).to_contain_text("W worldwide")
    assert fits_its_window(page)


def test_a_release_from_before_explanations_still_answers_and_says_to_rebuild(page, settings, small_release):
    settings.home.mkdir()
    shutil.copyfile(small_release.release, settings.release)
    with duckdb.connect(settings.release) as release:
        release.execute("DROP MACRO TABLE explanations_of; DROP TABLE pooled_spellings")
        release.execute("ALTER TABLE release_manifest DROP content_id")
    with running_app(settings.home) as address:
        page.goto(f"{address}/#lookup?name={MALE_NAME}")
        expect(page.locator("#answers strong")).to_have_text("male")
        for steps in (page.locator(".steps"), page.frame_locator("#world-map").locator(".steps")):
            expect(steps).to_contain_text("nameatlas build predictions")
