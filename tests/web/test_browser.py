import shutil

import pytest
from playwright.sync_api import expect
from support.browser_app import chromium, running_app
from support.feature_world import NAMES, write_release
from support.mirror import FEMALE_NAME, MALE_COUNTRY, SPLIT_NAME

from nameatlas import Ranker

pytestmark = pytest.mark.services
HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """No test may raise a script error, break the content policy or reach for another host."""
    problems = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog))
        page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        own = ("http://127.0.0.1:", "blob:http://127.0.0.1:", "data:")
        page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        yield page
    assert problems == []


@pytest.fixture
def url(settings):
    with running_app(write_release(settings).home) as address:
        yield address


def at_round(page, number):
    expect(page.locator("#progress")).to_contain_text(f"Round {number} ")
    return page.locator("#round button").all_inner_texts()


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_ranker_works_by_keyboard_alone(page, url):
    page.goto(url)
    first = at_round(page, 1)
    while not page.locator("#round button:focus").count():
        page.keyboard.press("Tab")
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    second = at_round(page, 2)
    assert [choice.picked for choice in Ranker().choices] == [first[8]]
    assert page.locator("#best li").all_inner_texts() == Ranker().top(50)
    page.keyboard.press("r")
    expect(page.locator("#round button")).not_to_have_text(second)
    page.keyboard.press("u")
    assert at_round(page, 1) == first
    page.locator("#pick-search input").press_sequentially("Lunabinne")
    page.keyboard.press("Enter")
    expect(page.locator(".suggestions button:focus")).to_have_text("Lunabine")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("last choice: Lunabine")


def test_profiles_filters_shortlist_and_export_at_phone_width(page, url):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(url)
    at_round(page, 1)
    page.locator("#round button").first.dblclick()
    at_round(page, 2)
    page.fill("#profile", HOSTILE)
    page.keyboard.press("Enter")
    at_round(page, 1)
    page.select_option("#filters [name=country]", label="Namibia")
    expect(page.locator("#progress")).to_contain_text("450 names")
    assert {name[0] for name in at_round(page, 1)} == {"N"}
    page.locator("#round button").last.click()
    page.select_option("#partner", "default")
    expect(page.locator("#shortlist li")).to_have_text(Ranker(HOSTILE).shortlist("default")["name"].to_list())
    with page.expect_download() as download:
        page.click("#export-shortlist")
    assert download.value.path().read_text().startswith("name,rank,partner_rank\nN")
    assert len(Ranker().choices) == 1
    assert fits_its_window(page)
    page.reload()
    expect(page.locator("#profile")).to_have_value(HOSTILE)
    expect(page.locator("#filters [name=country]")).to_have_value("NA")


def test_the_map_finds_a_name_and_names_it_on_hover(page, url):
    page.goto(f"{url}/#map")
    expect(page.locator("#legend button")).to_have_count(8)
    page.fill("#map-search input", "kalo")
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_contain_text("Kalo (Japan) is most like")
    assert set(page.locator("#found button").all_inner_texts()) <= set(NAMES)
    page.locator("#plot").focus()
    for _ in range(5):
        page.keyboard.press("+")
    page.hover("#plot")
    expect(page.locator("#tooltip")).to_have_text("Kalo · Japan")
    page.get_by_role("link", name="Look up").click()
    expect(page.locator("#unbuilt")).to_contain_text("nameatlas build predictions")


def test_the_look_up_compares_two_names_on_a_world_map(page, settings, small_release):
    settings.home.mkdir()
    shutil.copy(small_release.release, settings.release)
    page.set_viewport_size({"width": 340, "height": 700})
    with running_app(settings.home) as address:
        page.goto(address)
        for field, text in {"name": SPLIT_NAME, "country": MALE_COUNTRY, "compare": FEMALE_NAME}.items():
            page.fill(f"#lookup [name={field}]", text)
        page.keyboard.press("Enter")
        expect(page.locator("#answers strong")).to_have_text(["male", "female"])
        expect(page.frame_locator("#world-map").locator(".choroplethlocation").first).to_be_attached()
        assert fits_its_window(page)
        page.fill("#lookup [name=name]", HOSTILE)
        page.keyboard.press("Enter")
        expect(page.locator("#answers h3").first).to_contain_text(HOSTILE)
        page.get_by_role("link", name="Ranker").click()
        expect(page.locator("#unbuilt")).to_contain_text("nameatlas build features")
