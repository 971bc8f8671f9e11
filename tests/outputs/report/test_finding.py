import pytest
from playwright.sync_api import expect

from tests.wikis import sql

FILTERS = {
    ("Wiki", "testwiki"): "wiki = 'testwiki'",
    ("Kind of key", "local"): "key_kind = 'local'",
    ("Key columns", "1"): "len(key_columns) = 1",
    ("Certainty", "90% or more"): "round(100 * probability) >= 90",
    ("Edits", "100 or more"): "page_title = 'Towns'",
}


@pytest.fixture(scope="package")
def counts(wide_home):
    count = "SELECT count(*) FROM current_keys WHERE "
    return {choice: sql(wide_home.root, count + where)[0][0] for choice, where in FILTERS.items()}


def titles(page):
    return page.locator("#results .title")


def test_the_index_has_figures_and_plots(page, visit, wide_home):
    visit()
    views = ("table_histories", "table_versions", "row_changes")
    stored = [f"{sql(wide_home.root, f'SELECT count(*) FROM {view}')[0][0]:,}" for view in views]
    assert page.locator(".figures dt + dd").all_inner_texts()[2:] == stored
    widths = page.locator("figure img").evaluate_all("all => all.map(each => each.naturalWidth)")
    assert len(widths) == 4
    assert all(widths)


def test_search_covers_titles_columns_and_key_values(page, visit):
    visit()
    expected = {
        "LAKES": ["Lakes", "Drained lakes"],
        "planets": ["Stars"],
        "lodz": ["Towns", "Angling"],
        "county 21": ["County 21"],
        "ghent towns": ["Towns"],
        "n799": ["Numbers"],
        "zzz": [],
    }
    for query, found in expected.items():
        page.get_by_role("searchbox").fill(query)
        expect(titles(page)).to_have_text(found)


def test_a_key_value_leads_to_its_row_by_keyboard(page, visit):
    visit(1)
    page.keyboard.press("/")
    page.keyboard.type("tromso\n")
    expect(page.locator("#results mark")).to_have_text(["Tromsø", "Tromso"])
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator("#results a").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("tr.found td").first).to_have_text("Tromsø")
    expect(page.locator("tr.found")).to_be_in_viewport()


def test_filters_agree_with_the_views(page, visit, counts):
    visit(address="?status=current")
    for (label, option), count in counts.items():
        control = page.get_by_role("combobox", name=label)
        control.select_option(label=option)
        assert count
        expect(page.locator("#found")).to_contain_text(f"{count} table")
        control.select_option("")


def test_tables_are_sorted_as_asked(page, visit):
    visit()
    control = page.get_by_role("combobox", name="Sort by")
    control.press("ArrowDown")
    expect(control).to_have_value("-edits")
    for order, column in {"-edits": 5, "edits": 5, "certainty": 3, "-certainty": 3}.items():
        control.select_option(order)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        texts = page.locator(f"#results td:nth-child({column})").all_text_contents()
        numbers = [int(text.rstrip("%")) for text in texts]
        assert numbers == sorted(numbers, reverse=order[0] == "-")
    control.select_option("title")
    expect(titles(page).first).to_have_text("Angling")


def test_the_commonest_key_is_a_link_to_its_tables(page, visit):
    visit()
    link = page.get_by_role("navigation", name="Commonest keys").get_by_role("link").first
    name, count = link.inner_text().split()
    link.press("Enter")
    expect(page.locator("#found")).to_contain_text(f"{count} tables")
    expect(page.locator("#results .chip bdi")).to_have_text([name] * 30)


def test_a_family_is_a_link_from_the_index_and_from_its_tables(page, visit, wide_home):
    [(count,)] = sql(wide_home.root, "SELECT max(table_count) FROM table_families")
    visit()
    page.get_by_role("navigation", name="Families").get_by_role("link").first.press("Enter")
    expect(page.locator("#found")).to_contain_text(f"{count} tables")
    visit(20).get_by_role("link", name=f"{count} tables of this sort").press("Enter")
    expect(page.locator("#found")).to_contain_text(f"{count} tables")
    page.locator("#without-family").press("Enter")
    expect(page.locator("#overview")).to_be_visible()


def test_back_and_reload_keep_the_query_and_the_position(page, visit):
    visit()
    page.get_by_role("searchbox").fill("county")
    expect(page.locator("#found")).to_have_text("40 tables on 40 pages")
    page.get_by_role("button", name="Show more").press("Enter")
    last = page.get_by_role("link", name="County 59")
    last.press("Enter")
    expect(page.locator("h1")).to_have_text("County 59")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_role("searchbox")).to_have_value("county")
        expect(last).to_be_in_viewport()
        expect(last).to_be_focused()
