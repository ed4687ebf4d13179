import re

import pytest
from playwright.sync_api import expect
from support.browser_app import slow
from support.ranker_page import at_round, click_name, picks

from nameatlas import Ranker
from nameatlas.models.ranker.clicks import Choice
from nameatlas.ranker.choices import ChoiceStore
from nameatlas.warehouse.settings import Settings

pytestmark = pytest.mark.services
BOX = "#pick-search input"


@pytest.fixture
def page(page, url):
    page.goto(url)
    at_round(page, 1)
    return page


def test_the_ranker_works_by_keyboard_alone(page):
    first = at_round(page, 1)
    while not page.locator("#round button:focus").count():
        page.keyboard.press("Tab")
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    second = at_round(page, 2)
    assert picks() == [first[8]]
    assert page.locator("#best li").all_inner_texts() == Ranker().top(50)
    page.keyboard.press("r")
    expect(page.locator("#round button")).not_to_have_text(second)
    page.keyboard.press("u")
    assert at_round(page, 1) == first
    page.keyboard.press("y")
    at_round(page, 2)
    page.locator(BOX).press_sequentially("Lunabinne")
    expect(page.locator("#pick-names div").first).to_have_text("Lunabine")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    at_round(page, 3)
    assert picks() == [first[8], "Lunabine"]


@pytest.mark.parametrize(("typed", "offered"), [("Lunabin", "Lunabine"), ("Leo", "Léo")])
def test_a_typed_name_is_never_saved_as_another(page, typed, offered):
    page.fill(BOX, typed)
    for _ in range(2):
        page.keyboard.press("Enter")
        expect(page.locator("#problem")).to_contain_text(f"Not saved. “{typed}” is not one of")
        expect(page.locator("#pick-names div").first).to_have_text(offered)
    assert picks() == []
    page.locator("#pick-names div").first.click()
    at_round(page, 2)
    assert picks() == [offered]


def test_typing_on_after_enter_fires_no_shortcut_and_loses_no_name(page):
    with slow(page, "**/api/**"):
        page.focus(BOX)
        page.keyboard.type("kalo\nNobody\nlou-anne\nruy")
    at_round(page, 3)
    assert picks() == ["Kalo", "Lou-Anne"]
    expect(page.locator(BOX)).to_have_value("ruy")
    expect(page.locator("#problem")).to_contain_text("“Nobody”")


def test_a_held_key_and_a_double_click_each_play_one_round(page):
    page.locator("#round button").first.focus()
    for _ in range(5):
        page.keyboard.down("Enter")
        at_round(page, 2)
    page.keyboard.up("Enter")
    page.locator("#round button").first.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        at_round(page, 3)
    assert len(picks()) == 2


def test_undo_before_the_next_round_takes_back_the_pick_being_saved(page):
    good = click_name(page)
    second = at_round(page, 2)
    with slow(page, "**/choose"):
        slip = click_name(page)
        for _ in range(2):
            page.keyboard.press("u")
    assert at_round(page, 2) == second
    assert picks() == [good]
    page.reload()
    page.click("#redo")
    at_round(page, 3)
    assert picks() == [good, slip]


def test_a_double_click_on_undo_takes_back_one_pick(page):
    for number in (2, 3):
        click_name(page)
        at_round(page, number)
    page.hover("#undo")
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        at_round(page, 2)
    assert len(picks()) == 1


def test_a_pick_that_fails_says_so_and_can_be_made_again(page):
    first = at_round(page, 1)
    page.route("**/choose", lambda route: route.abort(), times=1)
    click_name(page)
    expect(page.locator("#problem")).to_contain_text("Not saved. The page can't reach nameatlas")
    assert at_round(page, 1) == first
    name = click_name(page)
    at_round(page, 2)
    assert picks() == [name]


def test_filters_set_while_another_is_saving_all_hold(page):
    with slow(page, "**/filter"):
        page.select_option("[name=sex]", "female")
        page.select_option("#filters [name=country]", "JP")
        page.fill("[name=min_length]", "5")
        page.fill("[name=max_length]", "7")
    at_round(page, 1)
    expect(page.locator("[name=max_length]")).to_have_value("7")
    page.keyboard.press("Enter")
    at_round(page, 1)
    assert Ranker().filters.given() == {"sex": "female", "country": "JP", "min_length": 5, "max_length": 7}
    expect(page.locator("#filters [name=country]")).to_have_value("JP")


def test_a_click_just_after_typing_a_filter_is_saved(page):
    shown = at_round(page, 1)
    page.fill("[name=initial]", "k")
    page.locator("#round button").first.hover()
    with page.expect_response("**/filter") as answer:
        page.mouse.down()
    answer.value.finished()
    page.mouse.up()
    assert {name[0] for name in at_round(page, 2)} == {"K"}
    assert [(choice.picked, list(choice.shown)) for choice in Ranker().choices] == [(shown[0], shown)]
    page.click("#undo")
    assert {name[0] for name in at_round(page, 1)} == {"K"}


def test_a_refused_filter_is_explained_and_the_form_shows_those_that_hold(page):
    page.fill("[name=initial]", "7")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("the initial must be one letter")
    expect(page.locator("[name=initial]")).to_have_value("")


def test_a_pick_that_the_release_lacks_is_named(page):
    ChoiceStore(Settings.load().home).add("default", Choice("0" * 32, "Hjh", ("Hjh", "Kalo")))
    expect(page.locator("#passed-over")).to_contain_text(re.compile(r"kept.*Hjh", re.DOTALL))
    page.click("#undo")
    assert len(at_round(page, 1)) == 21
