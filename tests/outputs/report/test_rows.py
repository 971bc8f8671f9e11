from playwright.sync_api import expect

from tests.outputs.report.wiki import TOWNS

VALUES = "dots => dots.map(dot => Number(dot.dataset.value))"


def test_a_row_opens_its_history_through_a_renaming(page, visit):
    visit(TOWNS).get_by_role("gridcell", name="Tromsø").click()
    dialog = page.get_by_role("dialog", name="Tromsø")
    expect(dialog.locator(".names")).to_have_text("Also named Tromso")
    history = [
        "came back with the table",
        "removed with the table",
        "Rank: 1",
        "People: 77 → 78",
        "Town: Tromso → Tromsø",
        "row Tromso added",
    ]
    expect(dialog.locator(".changes li")).to_have_text(history)
    page.reload()
    dialog.get_by_role("link", name="2026-01-04").click()
    expect(dialog).to_be_hidden()
    expect(page.locator("tr.found td").first).to_have_text("Tromso Tromsø")


def test_a_number_opens_its_plot_by_keyboard(page, visit):
    card = visit(TOWNS)
    card.get_by_role("slider").focus()
    for key in ("Tab", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    dialog = page.get_by_role("dialog", name="Łódź")
    dots = dialog.get_by_role("img", name="People over time").locator("circle")
    expect(dots).to_have_count(229)
    assert dots.evaluate_all(VALUES)[3:8] == [1003, 1004, 999_999, 1004, 1007]

    dialog.get_by_label("Hide reverted edits").press("Space")
    expect(dots).to_have_count(227)
    assert dots.evaluate_all(VALUES) == [1000 + day for day in range(230) if day not in (5, 6, 12)]
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(card.get_by_role("gridcell", name="1,229")).to_be_focused()
    page.go_back()
    expect(dots).to_have_count(227)
