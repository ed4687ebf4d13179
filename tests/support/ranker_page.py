"""The ranker's view, as its tests use it."""

from playwright.sync_api import expect

from nameatlas import Ranker


def at_round(page, number):
    """The names on the screen, once the tab has come to rest in that round."""
    expect(page.locator("#progress")).to_contain_text(f"Round {number} ")
    expect(page.locator("#round")).to_have_attribute("aria-busy", "false")
    return page.locator("#round button").all_inner_texts()


def click_name(page, place=0):
    button = page.locator("#round button").nth(place)
    name = button.inner_text()
    button.click()
    return name


def name_profile(page, button, name):
    page.click(button)
    page.fill("#ask-name", name)
    page.keyboard.press("Enter")


def picks(profile="default"):
    return [choice.picked for choice in Ranker(profile).choices]
