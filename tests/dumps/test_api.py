"""The client against a real MediaWiki, and against scripted answers that it cannot provoke."""

import gzip
import json
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest

from natkey_dagster import run
from natkey_dagster.dumps import api
from natkey_dagster.dumps.api import Api, api_url
from natkey_dagster.dumps.export import read_pages, read_site
from natkey_dagster.dumps.web import FetchError, connect
from natkey_dagster.errors import InputError
from natkey_dagster.pipeline.ingest import fetching_pages
from natkey_dagster.pipeline.ingest.fetching import arrived_dumps
from natkey_dagster.pipeline.ingest.fetching_pages import fetch_pages
from tests.servers import mediawiki_tool, serving
from tests.wikis import files_with, lakes, sql

TEXTS = [f"{{|\n! Bäume & <b>\n|-\n| {n}\n|}}" for n in range(60)]
PERSIAN = "درخت\u200cها"
GROVE = "{|\n! Tree !! Place\n|-\n| {{T|oak}} || [[woods]]\n|}\n{{:copse}}"
WATERS = ["fresh", "poisoned by Ute", "salt"]
HEAVY = [f"{n} " + "heavy " * 2500 + "end" for n in range(8)]


def page_xml(title, texts, year=2020):
    revisions = "".join(
        f"<revision><timestamp>{year}-01-01T00:{minute:02}:00Z</timestamp><contributor><ip>"
        f"127.0.0.1</ip></contributor><comment>edit &amp; {minute}</comment>"
        f"<text>{escape(text)}</text></revision>"
        for minute, text in enumerate(texts)
    )
    return f"<page><title>{escape(title)}</title>{revisions}</page>"


def of(title):
    return f"rev_page = (SELECT page_id FROM page WHERE page_title = '{title}')"


@pytest.fixture(scope="module")
def wiki(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    tool = mediawiki_tool(shared, folder)

    def add(*pages):
        xml = f'<mediawiki version="0.10" xml:lang="en">{"".join(pages)}</mediawiki>'
        (folder / "import.xml").write_text(xml, encoding="utf-8")
        subprocess.run([*tool, "import", folder / "import.xml"], check=True, capture_output=True)

    add(
        page_xml("Trees & shrubs", TEXTS),
        page_xml("Heavy", HEAVY),
        page_xml("Growing", ["one", "two"]),
        page_xml("Hidden", ["first", "secret", "lost", ""]),
        page_xml("Withdrawn", ["a libel", "a second libel", "mended"]),
        page_xml(PERSIAN, ["text"]),
        page_xml("Module:Bark", ["return {main = function() return 'rough' end}"]),
        page_xml("Template:Tree", ["{{#invoke:Bark|main}} {{Leaf {{{1}}}}}"]),
        page_xml("Template:T", ["#REDIRECT [[Template:Tree]]"]),
        *(page_xml(f"Template:Leaf {name}", [name]) for name in ("oak", "elm", "ash")),
        page_xml("Woods", ["#REDIRECT [[Trees & shrubs]]"]),
        page_xml("Copse", ["hazel"]),
        page_xml("Grove", ["{{Tree|elm|" + "long " * 900 + "}}", GROVE]),
    )
    with (folder / "LocalSettings.php").open("a") as settings:
        settings.write("$wgAPIMaxResultSize = 50000;\n")  # Stands in for the cut at 8 MiB.

    def alter(statement):
        with closing(sqlite3.connect(folder / "my_wiki.sqlite")) as database, database:
            database.execute(statement)

    alter(f"UPDATE revision SET rev_deleted = 1 WHERE {of('Hidden')} AND rev_len = 6")
    alter("DELETE FROM text WHERE CAST(old_text AS TEXT) = 'lost'")
    with serving(tool) as url:
        yield SimpleNamespace(url=url, add=add, alter=alter)


def texts(files):
    revisions = [each for path in files for page in read_pages(path) for each in page.revisions]
    return [each.text for each in sorted(revisions, key=lambda each: (each.timestamp, each.id))]


def test_a_history_comes_whole_through_a_redirect(wiki, home, capsys):
    titles = ["woods", "Trees_&_shrubs", "No such page", "Heavy|Hidden", "Special:Version"]
    fetched = fetch_pages(home, titles, url=wiki.url)
    assert texts(fetched.files) == TEXTS
    assert [page.title for page in read_pages(*fetched.files)] == ["Trees & shrubs"]
    site = read_site(*fetched.files)
    assert (site.dbname, site.language, site.namespaces[6]) == ("my_wiki", "en", "File")
    assert arrived_dumps(home) == [fetched]
    assert not fetched.complete
    assert "no page 'No such page'" in capsys.readouterr().err


def test_answers_cut_short_are_continued(wiki, home, monkeypatch):
    monkeypatch.setattr(fetching_pages, "REVISIONS_PER_FILE", 6)
    fetched = fetch_pages(home, ["Heavy"], "xxwiki", url=wiki.url)
    assert (fetched.wiki, len(fetched.files), texts(fetched.files)) == ("xxwiki", 2, HEAVY)


def test_hidden_and_lost_text_is_not_a_blanked_page(wiki, home):
    assert texts(fetch_pages(home, ["Hidden"], url=wiki.url).files) == ["first", None, None, ""]


def test_later_calls_fetch_only_what_is_new(wiki, home):
    first = fetch_pages(home, ["Growing"], url=wiki.url, newest=1).files
    assert texts(first) == ["two"]
    assert fetch_pages(home, ["Growing"], url=wiki.url, newest=1).files == first
    wiki.add(page_xml("Growing", ["later"], 2021), page_xml("Growing", ["backdated"], 2019))
    added = set(fetch_pages(home, ["Growing"], url=wiki.url).files) - set(first)
    assert texts(added) == ["backdated", "one", "later"]


def test_a_title_may_hold_a_zero_width_non_joiner(wiki, home):
    assert texts(fetch_pages(home, [PERSIAN], url=wiki.url).files) == ["text"]


def test_what_was_hidden_or_deleted_since_comes_as_hidden(wiki, home):
    first = fetch_pages(home, ["Withdrawn"], url=wiki.url).files
    wiki.alter(f"UPDATE revision SET rev_deleted = 1 WHERE {of('Withdrawn')} AND rev_len = 7")
    wiki.alter(f"DELETE FROM revision WHERE {of('Withdrawn')} AND rev_len = 14")
    second = fetch_pages(home, ["Withdrawn"], url=wiki.url, newest=1).files
    assert texts(set(second) - set(first)) == [None, None]
    assert texts(first) == [None, None, "mended"]
    assert fetch_pages(home, ["Withdrawn"], url=wiki.url).files == second
    wiki.alter(f"UPDATE revision SET rev_deleted = 2 WHERE {of('Withdrawn')}")
    fetch_pages(home, ["Withdrawn"], url=wiki.url)
    assert texts(first) == ["a libel", None, "mended"]
    assert b"edit &amp;" not in gzip.decompress(first[0].read_bytes())


def test_templates_modules_redirects_and_comments_come_too(wiki, home):
    def titles(path):
        return {page.title for page in read_pages(path, None)} - {"Module:Bark"}

    article, used = fetch_pages(home, ["Grove"], url=wiki.url).files
    names = ("T", "Tree", "Leaf oak", "Leaf elm")
    assert titles(used) == {"Woods", "Copse", *(f"Template:{name}" for name in names)}
    assert b"<comment>edit &amp; 1</comment>" in gzip.decompress(article.read_bytes())
    xml = gzip.decompress(used.read_bytes()).decode()
    assert '<redirect title="Template:Tree" />' in xml
    assert '<redirect title="Trees &amp; shrubs" />' in xml
    assert ("<ns>828</ns>" in xml) == (828 in read_site(used).namespaces)
    assert arrived_dumps(home)[0].files == [article, used]
    wiki.add(page_xml("Template:Leaf oak", ["lobed"], 2021))
    (newer,) = set(fetch_pages(home, ["Grove"], url=wiki.url).files) - {article, used}
    assert titles(newer) == {"Template:Leaf oak"}


def test_a_run_erases_what_was_hidden_since(wiki, home):
    def fetch_and_run():
        fetched = fetch_pages(home, ["Libel"], url=wiki.url)
        run(fetched.files, home=home.root, wiki=fetched.wiki, date=fetched.date, workers=1)
        return {text for (text,) in sql(home.root, "SELECT new_value FROM row_changes")}

    wiki.add(page_xml("Libel", [lakes().replace("fresh", water, 1) for water in WATERS]))
    assert "poisoned by Ute" in fetch_and_run()
    longest = len(lakes().replace("fresh", WATERS[1], 1))
    wiki.alter(
        f"UPDATE revision SET rev_deleted = 1 WHERE {of('Libel')} AND rev_len >= {longest - 1}"
    )
    assert fetch_and_run() & set(WATERS) == {"salt"}


def test_a_page_that_was_deleted_since_is_erased(wiki, home):
    wiki.add(page_xml("Attack", [lakes().replace("Mere", "Scoundrel")]))
    for is_shown in (True, False):
        fetched = fetch_pages(home, ["attack"], url=wiki.url)
        run(fetched.files, home=home.root, wiki=fetched.wiki, date=fetched.date, workers=1)
        assert bool(files_with("Scoundrel", home.root)) == is_shown
        wiki.alter("DELETE FROM page WHERE page_title = 'Attack'")


def test_no_article_is_an_error(wiki, home):
    with pytest.raises(InputError, match="None of the titles"):
        fetch_pages(home, ["No such page"], url=wiki.url)
    assert not home.root.exists()


def answer(body, **headers):
    return 200, headers, json.dumps(body).encode()


def test_maxlag_and_429_are_waited_out(server, waits):
    revision = {"revid": 5, "timestamp": "2020-01-01T00:00:00Z", "slotsmissing": True}
    server.faults["/api.php"] = [
        answer({"error": {"code": "maxlag"}}, **{"Retry-After": 5}),
        (429, {"Retry-After": 9}),
        answer({"query": {"pages": [{"revisions": [revision]}]}}),
    ]
    with connect(None) as client:
        (read,) = Api(client, f"{server.url}/api.php").revisions([5])
    assert (read.id, read.text, waits) == (5, None, [5, 9])


def test_a_slow_request_is_followed_by_a_pause(server, monkeypatch):
    pauses, clock = [], iter([0, 0, 1.5, 1.5, 6.5, 6.6, 6.6, 6.6, 6.7])
    monkeypatch.setattr(api, "time", SimpleNamespace(sleep=pauses.append, monotonic=clock.__next__))
    monkeypatch.setattr(api, "SLOW", 1)
    server.faults["/api.php"] = [answer({"query": {}})] * 3
    with connect(None) as client:
        list(Api(client, f"{server.url}/api.php").revisions(range(150)))
    assert pauses == [0, 5, 0]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {}, b"<html>"), "not a MediaWiki api.php"),
        (answer([1]), "not a MediaWiki api.php"),
        (answer({"error": {"code": "readapidenied", "info": "Log in."}}), "readapidenied"),
        (answer({"continue": {"rvcontinue": "1"}}), "repeats its answer"),
    ],
)
def test_a_useless_answer_is_an_error(server, reply, cause):
    server.faults["/api.php"] = [reply] * 2
    with connect(None) as client, pytest.raises(FetchError, match=cause):
        list(Api(client, f"{server.url}/api.php").revisions([5]))


def test_the_address_follows_from_the_name():
    assert api_url("cbk_zamwiki") == "https://cbk-zam.wikipedia.org/w/api.php"
    assert api_url("dewikivoyage") == "https://de.wikivoyage.org/w/api.php"
    assert api_url("commonswiki") == "https://commons.wikimedia.org/w/api.php"
    with pytest.raises(InputError, match="--api"):
        api_url("example.org/wiki")
