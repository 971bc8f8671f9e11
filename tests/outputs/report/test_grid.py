import csv
import re

from playwright.sync_api import expect

from tests.outputs.report.wiki import ANGLING, CHARTS, FOOTNOTE, NOTES, PHONES, SINGLES, TOWNS
from tests.outputs.wiki import ODD_CELLS, ODD_TITLE, SCRIPT

IS_FOCUS_IN_SIGHT = """() => {
    const [box] = document.activeElement.getClientRects();
    const seen = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return document.activeElement.contains(seen);
}"""


def downloaded(page, card):
    with page.expect_download() as download:
        card.get_by_role("button", name="Download CSV").press("Enter")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_table_has_its_key_marked_and_its_relations_beside_it(page, visit):
    card = visit(1, wiki="testwiki")
    expect(card.locator("td.key")).to_have_text(["Mere", "Tarn", "Loch Ard", "Blea Water"])
    colour = "cell => getComputedStyle(cell).backgroundColor"
    assert card.locator("td").nth(0).evaluate(colour) != card.locator("td").nth(1).evaluate(colour)
    expect(card.locator("aside")).to_contain_text("Lake → depth → Depth")


def test_rows_that_break_the_key_and_totals_are_marked(visit):
    rows = visit(3, wiki="testwiki").locator("tbody tr")
    expect(rows).to_have_class(["repeated", "", "repeated", "total"])


def test_a_transposed_table_has_its_key_row_marked(visit):
    card = visit(PHONES)
    expect(card.locator(".key-row th")).to_have_text(["Model", "Ant", "Bee", "Cat", "Doe"])
    expect(card.locator(".transposed")).to_be_visible()


def test_spans_are_joined_again_and_lines_are_kept(page, visit):
    card = visit(SINGLES)
    expect(card.locator("th")).to_have_text(["Year", "Title", "Peak", "Details", *CHARTS])
    expect(card.get_by_text(FOOTNOTE)).to_have_count(1)
    assert card.locator("td").nth(7).inner_text() == "Label: Ace\nFormat: CD"
    assert card.locator("table").bounding_box()["width"] < 900
    assert card.get_by_text(FOOTNOTE).bounding_box()["width"] < page.viewport_size["width"]


def test_a_change_at_the_end_of_a_long_cell_is_shown(visit):
    card = visit(NOTES)
    card.get_by_text("Mark this edit's changes").click()
    expect(card.locator("td.changed ins")).to_have_text(re.compile(r"^….* day 1$"))


def test_a_reference_names_its_table_and_namesakes_are_told_apart(page, visit):
    link = visit(ANGLING).get_by_role("link", name="Lake in the table Waters")
    names = ["Catches", "Waters (Lake, Depth, Water)", "Waters (Town, People, Coast)"]
    expect(page.locator(".card h2")).to_have_text(names)
    link.press("Enter")
    expect(page.get_by_role("grid", name=names[1])).to_be_in_viewport()


def test_the_version_shown_downloads_as_csv(page, visit):
    card = visit(TOWNS)
    card.get_by_label("As of").fill("2026-01-08")
    expect(card.locator("tr.removed")).to_be_visible()
    towns = [("Łódź", "1,007"), ("Tromsø", "78"), ("Cork", "222"), ("Ghent", "265")]
    assert downloaded(page, card) == [["Town", "People", "Coast"], *([*t, "no"] for t in towns)]


def test_wiki_text_stays_text(page, visit):
    visit(address="?q=odd+<img")
    page.locator("#results a", has_text=ODD_TITLE).click()
    card = page.locator(".card")
    expect(page.locator("h1")).to_have_text(ODD_TITLE)
    expect(card.locator("h2")).to_have_text(SCRIPT)
    expect(card.locator("td.key")).to_have_count(len(ODD_CELLS))
    assert card.locator("td.key").all_text_contents() == ODD_CELLS

    header, *rows = downloaded(page, card)
    assert header == ["#", "'=A1", SCRIPT]
    guarded = ["'=1+1", "'+SUM(A1)", "'-2+3", "'@cmd", "''=1+1"]
    assert [row[0] for row in rows] == guarded + ODD_CELLS[len(guarded) :]

    card.locator(".edits summary").click()
    expect(card.locator(".log del")).to_have_text(SCRIPT)
    card.locator("td").first.click()
    expect(page.locator("dialog del")).to_have_text(SCRIPT)
    expect(page.locator("img")).to_have_count(0)


def test_focus_is_never_covered(page, visit):
    card = visit(ANGLING)
    page.set_viewport_size(page.viewport_size | {"height": 300})
    card.locator("td").first.focus()
    for key in ["PageDown"] * 2 + ["ArrowUp"] * 9 + ["Tab"] * 5 + ["Shift+Tab"] * 7:
        page.keyboard.press(key)
        assert page.evaluate(IS_FOCUS_IN_SIGHT), key
