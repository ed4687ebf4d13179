import pytest
from playwright.sync_api import expect
from support.browser_app import PHONE, fits_its_window, slow

pytestmark = pytest.mark.services


def find(page, name):
    page.fill("#map-search input", name)
    page.keyboard.press("Enter")


def test_the_map_finds_a_name_and_links_to_its_look_up(page, url):
    page.goto(f"{url}/#map")
    expect(page.locator("#legend button")).to_have_count(8)
    find(page, "kalo")
    expect(page.locator("#found strong")).to_have_text("Kalo (Japan)")
    page.reload()
    expect(page.locator("#found strong")).to_have_text("Kalo (Japan)")
    page.locator("#plot").focus()
    for _ in range(5):
        page.keyboard.press("+")
    page.hover("#plot")
    expect(page.locator("#tooltip")).to_have_text("Kalo · Japan")
    page.get_by_role("link", name="Look it up").click()
    expect(page.locator("#unbuilt")).to_contain_text("nameatlas build predictions")
    assert page.url.endswith("#lookup?name=Kalo")


def test_on_a_phone_the_neighbours_are_in_sight_and_never_those_of_another_name(page, url):
    page.set_viewport_size(PHONE)
    page.goto(f"{url}/#map")
    neighbours = page.locator("#found .neighbours a")
    with page.expect_response("**/similar?name=Kalo") as late, slow(page, "**/similar?name=Kalo"):
        find(page, "Kalo")
        expect(page.locator("#found")).to_contain_text("Finding")
        find(page, "Bada")
        expect(neighbours).to_have_count(10)
    late.value.finished()
    assert {name[0] for name in neighbours.all_inner_texts()} == {"B"}
    expect(neighbours.last).to_be_in_viewport(ratio=1)
    find(page, "W" * 60)
    expect(page.locator("#found")).to_contain_text("not among the names")
    assert fits_its_window(page)
    page.go_back()
    expect(page.locator("#found strong")).to_have_text("Bada (Italy)")
