import csv

import pytest
from playwright.sync_api import expect
from support.browser_app import HOSTILE, PHONE, fits_its_window, slow
from support.ranker_page import at_round, click_name, name_profile, picks

from nameatlas import Ranker

pytestmark = pytest.mark.services


@pytest.fixture
def new_tab(tabs, url):
    """Opens a tab and makes a profile in it."""

    def opened(profile):
        page = tabs.new_page()
        page.goto(url)
        expect(page.locator("#open-profile")).to_be_visible()
        name_profile(page, "#new-profile", profile)
        expect(page.locator("#profile")).to_have_value(profile)
        at_round(page, 1)
        return page

    return opened


def test_a_tab_keeps_its_profile_through_reloads_other_views_and_back(new_tab):
    sam, ada = new_tab("Sam"), new_tab("Ada")
    hers = click_name(ada)
    at_round(ada, 2)
    sam.click("#to-map")
    sam.reload()
    sam.click("#to-ranker")
    at_round(sam, 1)
    his = click_name(sam)
    at_round(sam, 2)
    assert (picks("Sam"), picks("Ada")) == ([his], [hers])
    with slow(sam, "**/open"):
        sam.select_option("#profile", "Ada")
        expect(sam.locator("#round")).to_be_hidden()
        sam.go_back()
    expect(sam.locator("#progress")).to_contain_text(f"last choice: {his}")
    expect(sam.locator("#profile")).to_have_value("Sam")


def test_the_shortlist_follows_the_other_tab_and_its_file_is_what_the_screen_shows(new_tab):
    sam, ada = new_tab("Sam"), new_tab("Ada")
    click_name(sam)
    shown = at_round(sam, 2)
    sam.select_option("#partner", "Ada")
    expect(sam.locator("#shortlist-hint")).to_contain_text("'Ada' has not chosen")
    for number in (2, 3):
        click_name(ada)
        at_round(ada, number)
    expected = [list(map(str, row)) for row in Ranker("Sam").shortlist("Ada").rows()]
    expect(sam.locator("#shortlist tbody td")).to_have_text([cell for row in expected for cell in with_commas(row)])
    assert at_round(sam, 2) == shown
    with sam.expect_download() as download:
        sam.click("#export-shortlist")
    saved = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert saved == [["name", "rank", "partner_rank"], *expected]
    with slow(sam, "**/refresh"):
        sam.select_option("#partner", "default")
        expect(sam.locator("#shortlist")).to_be_hidden()
    expect(sam.locator("#shortlist-hint")).to_contain_text("'default' has not chosen")
    expect(sam.locator("#shortlist")).to_be_hidden()


def with_commas(row):
    name, *ranks = row
    return [name, *(f"{int(rank):,}" for rank in ranks)]


def test_two_tabs_on_one_profile_each_undo_their_own_pick_and_share_the_filters(new_tab):
    one, other = new_tab("Sam"), new_tab("Sam")
    click_name(one)
    at_round(other, 2)
    kept = click_name(other)
    at_round(one, 3)
    one.click("#undo")
    at_round(other, 2)
    assert picks("Sam") == [kept]
    one.select_option("#filters [name=country]", "JP")
    expect(other.locator("#filters [name=country]")).to_have_value("JP")
    assert {name[0] for name in at_round(other, 2)} == {"K"}


def test_a_name_in_another_case_opens_the_same_profile(new_tab):
    page = new_tab("Sam")
    name_profile(page, "#new-profile", "sam")
    expect(page.locator("#problem")).to_contain_text("“Sam” was there already")
    expect(page.locator("#profile option")).to_have_text(["default", "Sam"])
    assert page.url.endswith("profile=Sam")


def test_a_pick_follows_a_renamed_profile_and_never_revives_a_deleted_one(new_tab):
    one, other = new_tab("Sam"), new_tab("Sam")
    with slow(other, "**/choose"):
        name = click_name(other)
        name_profile(one, "#rename", "Samuel")
        expect(one.locator("#profile")).to_have_value("Samuel")
    at_round(other, 2)
    assert picks("Samuel") == [name]
    assert other.url.endswith("profile=Samuel")
    one.click("#delete")
    one.keyboard.press("Enter")
    assert picks("Samuel") == [name]
    with slow(other, "**/choose"):
        click_name(other)
        one.click("#delete")
        one.click("#ask-yes")
        expect(one.locator("#open-profile")).to_be_hidden()
    expect(other.locator("#problem")).to_contain_text("Not saved. This profile has been deleted")
    other.reload()
    expect(other.locator("#problem")).to_contain_text("no profile called “Samuel”")
    expect(other.locator("#profile option")).to_have_text(["Choose…", "default"])


def test_long_and_hostile_profiles_stay_text_and_fit_a_phone(new_tab):
    Ranker("W" * 60).choose("Kalo")
    page = new_tab(HOSTILE)
    page.set_viewport_size(PHONE)
    click_name(page)
    page.select_option("#partner", "W" * 60)
    expect(page.locator("#shortlist th").nth(1)).to_contain_text(HOSTILE)
    page.fill("#pick-search input", "W" * 60)
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_be_visible()
    assert fits_its_window(page)
    page.reload()
    expect(page.locator("#profile")).to_have_value(HOSTILE)
    expect(page.locator("#partner")).to_have_value("W" * 60)
