import json
import shutil
from dataclasses import replace

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

from natkey_dagster import run
from natkey_dagster.errors import InputError
from natkey_dagster.keys.model import KeyModel
from tests.outputs.wiki import ODD_CELLS, ODD_TITLE, SCRIPT
from tests.wikis import LAKES, Edit, lakes, wikitable, write_dump

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def report(natkey, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert natkey("report", folder).stdout.strip() == (folder / "index.html").as_uri()
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser, report):
    """The index. Afterwards nothing may have failed or been asked of the network."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("requestfailed", lambda request: trouble.append(request.url))
    page.goto((report / "index.html").as_uri())
    yield page
    page.close()
    assert trouble == []


def go_to(page, words):
    page.get_by_role("searchbox").fill(words)
    page.locator("#results a").first.click()
    page.wait_for_url("**/pages/*")


def parsed(report, page_id):
    return html.fromstring((report / f"pages/testwiki-{page_id}.html").read_bytes())


def test_the_index_has_figures_and_plots(page):
    figures = page.locator(".figures dt + dd").all_inner_texts()
    assert (figures[0], figures[2], figures[3]) == ("5", "6", "10")
    widths = page.locator("figure img").evaluate_all("all => all.map(each => each.naturalWidth)")
    assert len(widths) == 4
    assert all(widths)


def test_search_leads_to_a_table_with_its_key_relations_and_timeline(page):
    page.get_by_role("searchbox").fill("LAKES")
    expect(page.locator("#results a")).to_have_text(["Lakes", "Drained lakes"])
    go_to(page, "lakes")
    expect(page.locator("td.key")).to_have_text(["Mere", "Tarn", "Loch Ard", "Blea Water"])
    colour = "cell => getComputedStyle(cell).backgroundColor"
    assert page.locator("td").nth(0).evaluate(colour) != page.locator("td").nth(1).evaluate(colour)
    expect(page.locator("aside")).to_contain_text("Lake → depth → Depth")
    expect(page.locator(".timeline line")).to_have_count(4)
    expect(page.locator(".timeline line.reverted")).to_contain_text("revision 31")
    page.get_by_text("4 edits").click()
    expect(page.locator("ins", has_text="lol")).to_be_visible()

    page.get_by_role("searchbox").fill("cups")
    page.keyboard.press("Enter")
    expect(page.locator("#results a")).to_have_text(["Cups"])


def test_wiki_text_stays_text(page):
    page.get_by_role("searchbox").fill("odd <img")
    expect(page.locator("#results a")).to_have_text([ODD_TITLE])
    go_to(page, "odd")
    expect(page.locator("h1")).to_have_text(ODD_TITLE)
    expect(page.locator("h2")).to_have_text(SCRIPT)
    assert page.locator("td.key").all_text_contents() == ODD_CELLS
    expect(page.locator("img, script")).to_have_count(0)


def test_search_among_50000_pages_draws_only_a_few(page, report, tmp_path):
    large = shutil.copytree(report, tmp_path / "large")
    entries = [[f"List {n}", "testwiki-1.html", "testwiki", 1, 1, ["Lake"]] for n in range(50_000)]
    (large / "assets/pages.js").write_text(f"const PAGES = {json.dumps(entries)};")
    page.goto((large / "index.html").as_uri())
    expect(page.locator("#results tr")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results tr")).to_have_count(100)
    page.get_by_role("searchbox").fill("list 49999")
    expect(page.locator("#results a")).to_have_text(["List 49999"])


def test_reasons_are_the_models_or_the_label(report):
    assert "3 rows" in parsed(report, 5).find(".//aside").text_content()
    assert "A label" in parsed(report, 1).findtext(".//aside/ul/li")


def test_keys_of_an_earlier_model_are_explained_too(natkey, tmp_path, monkeypatch):
    later = replace(KeyModel.shipped(), about=KeyModel.shipped().about | {"release": "later"})
    assert later.id != KeyModel.shipped().id
    monkeypatch.setattr("natkey_dagster.outputs.report.reasons.active_key_model", lambda _: later)
    natkey("report", tmp_path)
    assert "4 rows" in parsed(tmp_path, 4).find(".//aside").text_content()


def test_rows_that_break_the_key_totals_and_removed_tables_are_marked(report):
    classes = [row.get("class") for row in parsed(report, 3).xpath("//tbody/tr")]
    assert classes == ["unidentified", None, "unidentified", "total"]
    assert "removed" in parsed(report, 6).find(".//summary").text_content()


def test_a_column_links_to_the_table_that_it_refers_to(natkey, own_home, tmp_path):
    catches = wikitable(["No.", "Where"], enumerate(LAKES[:8] * 2))
    edits = [Edit(1, 98, lakes(9), "Lakes"), Edit(8, 99, catches, "Catches")]
    run(write_dump(tmp_path / "later.xml", edits), home=own_home.root, workers=1)
    natkey("report", tmp_path, home=own_home)
    [link] = parsed(tmp_path, 8).xpath("//aside//a/@href")
    assert link == "testwiki-1.html#" + parsed(tmp_path, 1).find(".//details").get("id")


def test_the_report_is_the_same_every_time(natkey, report, tmp_path):
    natkey("report", tmp_path)
    for path in report.rglob("*.*"):
        assert (tmp_path / path.relative_to(report)).read_bytes() == path.read_bytes()


def test_a_report_on_a_page_without_tables_is_empty(natkey, tmp_path):
    assert "0 tables" in natkey("report", tmp_path, "--pages", "Prose").stderr
    assert (tmp_path / "index.html").exists()


def test_someone_elses_index_is_left_alone(natkey, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="natkey did not write it"):
        natkey("report", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
