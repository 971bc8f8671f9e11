import json
import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.outputs.report.wiki import NUMBERS, STARS, TOWNS
from tests.wikis import START

MOMENTS = {
    (TOWNS, "Towns"): [str(START.date() + timedelta(day)) for day in (-1, 5, 9, 12, 200, 215)],
    (1, "Page 1"): [(START + timedelta(hours=hour)).isoformat() for hour in range(4, 61, 8)],
}
STANDING_ROWS = """cards => cards.map(card => [
    card.id,
    [...card.querySelectorAll("tbody tr:not(.removed)")].map(row =>
        [...row.querySelectorAll("td:not(.removed)")]
            .map(td => (td.querySelector("ins") ?? td).textContent)),
]).filter(([, rows]) => rows.length)"""


@pytest.fixture(scope="package")
def as_of(natkey, wide_home):
    """The rows of each table that `natkey changes --as-of` prints, by page and moment."""
    found = {}
    for (page_id, title), moments in MOMENTS.items():
        for moment in moments:
            lines = natkey("changes", title, "--as-of", moment, "--format", "jsonl", home=wide_home)
            tables = map(json.loads, lines.stdout.splitlines())
            found[page_id, moment] = {table["id"]: table["rows"] for table in tables}
    assert sum(map(bool, found.values())) > len(found) / 2
    return found


def test_each_date_shows_what_the_command_prints(page, visit, as_of):
    cards = page.locator(".card")
    for (page_id, _), moments in MOMENTS.items():
        visit(page_id)
        ids = cards.evaluate_all("cards => cards.map(card => card.id)")
        for moment in moments:
            visit(page_id, "#" + ";".join(f"{each}?date={moment}" for each in ids))
            assert dict(cards.evaluate_all(STANDING_ROWS)) == as_of[page_id, moment], moment


def test_the_keyboard_moves_through_versions_and_marks_each_edit(page, visit):
    card = visit(TOWNS)
    expect(card.locator(".place")).to_have_text("Version 229 of 229")
    expect(card.locator("ins, del")).to_have_count(0)
    card.get_by_role("slider").press("Home")
    expect(card.locator("div.edit")).to_contain_text("The table first appeared, with 4 rows.")
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    expect(card.locator("div.edit")).to_contain_text("2 cells changed, 1 row removed, 1 row added")
    expect(card.locator("td.changed")).to_have_text(["1,004 1,007", "77 78"])
    expect(card.locator("tr.removed")).to_contain_text("Bath")
    expect(card.locator("tr.added")).to_contain_text("Ghent")
    for _ in range(2):
        card.get_by_role("button", name="Next version").press("Enter")
    expect(card.locator("th.added")).to_have_text("Rank")
    assert page.url.endswith("?revision=11009")
    page.reload()
    expect(card.locator("th.added")).to_have_text("Rank")


def test_a_date_or_a_click_on_the_timeline_moves_the_table(page, visit):
    card = visit(TOWNS)
    expect(card.locator(".legend")).to_contain_text("reverted")
    card.get_by_label("As of").fill("2026-01-13")
    expect(card.locator("div.edit")).to_contain_text("The table was removed from the page.")
    assert page.url.endswith("?date=2026-01-13")
    card.get_by_role("slider").click()
    expect(card.get_by_label("As of")).to_have_value(re.compile("2026-04-2[4-7]"))


def test_a_history_is_loaded_in_pieces(page, visit):
    with page.expect_request("**/history/*") as asked:
        visit(TOWNS).get_by_role("button", name="Previous version").click()
    assert asked.value.url.endswith("-1.js")
    assert page.evaluate("pieces.size") == 1


def test_reverted_edits_can_be_hidden(page, visit):
    card = visit(TOWNS)
    card.get_by_label("As of").fill("2026-01-06")
    expect(card.locator("td.changed ins")).to_have_text("999,999")
    expect(card.locator("div.edit .chip")).to_have_text("reverted")
    card.get_by_label("Hide reverted edits").press("Space")
    expect(card.locator("td.changed ins")).to_have_text("1,004")
    card.get_by_role("slider").press("ArrowRight")
    expect(card.locator("td.changed ins").first).to_have_text("1,007")
    expect(card.locator(".edits summary")).to_contain_text("227 edits")


def test_every_edit_can_be_reached_and_read(page, visit):
    card = visit(TOWNS)
    card.locator(".edits summary").press("Enter")
    edits = card.locator(".log > li:not(.rest)")
    for count in (25, 125, 225):
        expect(edits).to_have_count(count)
        card.locator(".log > .rest button").press("Enter")
    expect(edits).to_have_count(230)
    assert edits.first.locator(".changes li").bounding_box()["width"] > 300
    edits.filter(has_text="Tromso → Tromsø").get_by_role("link").press("Enter")
    expect(card.locator(".place")).to_have_text("Version 4 of 229")
    expect(card.get_by_role("slider")).to_be_focused()
    page.go_back()
    expect(card.locator(".place")).to_have_text("Version 229 of 229")


def test_every_change_and_every_row_can_be_reached(visit):
    card = visit(NUMBERS)
    card.locator(".edits summary").click()
    changes = card.locator(".changes").first
    for _ in range(2):
        changes.get_by_role("button").click()
    expect(changes.locator("li")).to_have_count(250)
    card.get_by_text("Mark this edit's changes").click()
    expect(card.locator("td.changed")).to_have_count(250)
    expect(card.locator("td.changed").first).to_be_in_viewport()
    card.locator(".pager.rows select").select_option(label="1 to 500")
    expect(card.locator("td").first).to_have_text("N0")


def test_a_removed_table_is_shown_as_it_last_stood_and_leads_if_it_is_the_story(visit):
    card = visit(STARS)
    expect(card.locator("h2")).to_have_text("Star, Planets")
    expect(card.locator("summary .removed")).to_have_text("removed 2026-01-05")
    expect(card.locator("tbody tr").first.locator("td")).to_have_text(["Vega", "3"])
    expect(card.locator("tbody")).to_be_visible()
