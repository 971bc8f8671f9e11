"""One report on two wikis, and one browser for all checks."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from natkey_dagster import run
from natkey_dagster.store.home import Home
from tests.outputs.report.wiki import EDITS
from tests.wikis import write_dump

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
WIDTHS = {"desktop": 1280, "phone": 390}

expect.set_options(timeout=30_000)  # For a busy machine.


@pytest.fixture(scope="package")
def wide_home(home, tmp_path_factory):
    """The outputs' home with the report's wiki beside its own."""
    folder = tmp_path_factory.mktemp("wide")
    root = shutil.copytree(home.root, folder / "home")
    run(write_dump(folder / "dump.xml", EDITS, "enwiki"), home=root, workers=1)
    return Home.at(root)


@pytest.fixture(scope="package")
def report(natkey, wide_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    printed = natkey("report", folder, home=wide_home).stdout
    assert printed.strip() == (folder / "index.html").as_uri()
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module", params=WIDTHS)
def tab(browser, request):
    """A tab, a list of whatever goes wrong in it, and its size."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda each: each.url.startswith(("file:", "blob:")) or trouble.append(each))
    yield page, trouble, {"width": WIDTHS[request.param], "height": 800}
    page.close()


@pytest.fixture
def page(tab):
    """Afterwards nothing may have failed, asked the network, or be wider than the window."""
    page, trouble, size = tab
    page.set_viewport_size(size)
    trouble.clear()
    page.goto("about:blank")
    yield page
    assert trouble == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def visit(page, report):
    """Opens a page, or with no id the index, and waits until it is drawn."""

    def open_page(page_id=None, address="", wiki="enwiki"):
        file = f"pages/{wiki}-{page_id}.html" if page_id else "index.html"
        page.goto((report / file).as_uri() + address)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        return page.locator(".card").first

    return open_page
