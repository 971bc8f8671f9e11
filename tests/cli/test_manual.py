"""The commands and snippets of the README and of the task pages, run as they stand."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from natkey_dagster.sample import DUMP
from tests.servers import mediawiki_tool, serving
from tests.wikis import Edit, sql, wikitable, write_dump

ROOT = Path(__file__).parents[2]
ARTICLE = "List of Purdue Boilermakers head football coaches"


@pytest.fixture
def follow(natkey, tmp_path, monkeypatch, capsys):
    """A comment after `print` is what it prints. Servers and `make` are left to other tests."""
    monkeypatch.setenv("NATKEY_HOME", "natkey-home")
    (tmp_path / "natkey_dagster").symlink_to(ROOT / "natkey_dagster")

    def command(line):
        program, *arguments = shlex.split(os.path.expandvars(line), comments=True)
        if program == "export":
            monkeypatch.setenv(*arguments[0].split("="))
        elif program == "make":
            assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
        elif arguments != ["ui"]:
            result = natkey(*arguments)
            assert (program, result.code) == ("natkey", 0), result.err

    def follow_page(page):
        blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
        assert any(language == "sh" for language, _ in blocks)
        for language, block in blocks:
            if language == "sql":
                assert sql(None, block), block
            elif language == "python":
                exec(block, {})
                printed = capsys.readouterr().out.splitlines()
                assert set(re.findall(r"print\(.*  # (.*)", block)) <= set(printed)
            for line in block.splitlines() if language == "sh" else ():
                command(line)

    return follow_page


@pytest.fixture(scope="module")
def api(shared, tmp_path_factory):
    """A real MediaWiki that has the article, with a made-up table."""
    folder = tmp_path_factory.mktemp("wiki")
    tool, header = mediawiki_tool(shared, folder), ["Name", "GC", "Team"]
    others = [["[[Ida Moss]]", 40, "Owls"], ["[[Tom Reed]]", 40, "Owls"]]
    texts = [wikitable(header, [*others, ["[[Darrell Hazell]]", n, "Owls"]]) for n in (12, 24)]
    edits = [Edit(1, at, text, ARTICLE, -30_000 + at) for at, text in enumerate(texts, 1)]
    dump = write_dump(folder / "import.xml", edits)
    dump.write_text(re.sub("<siteinfo>.*</siteinfo>", "", dump.read_text()))
    subprocess.run([*tool, "import", dump], check=True, capture_output=True)
    with serving(tool) as url:
        yield url


@pytest.mark.parametrize("page", ["README.md", "docs/one-article.md"])
def test_a_page_that_fetches_an_article(page, follow, api, tmp_path, monkeypatch):
    monkeypatch.setenv("NATKEY_API", api)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("natkey_dagster.dumps.api.PAUSE", 0)
    (tmp_path / "table.csv").write_text("Lake,Depth\nMere,4\nTarn,4\n")
    (tmp_path / "page.wiki").write_text(wikitable(["Country", "Capital"], [["Peru", "Lima"]]))
    (tmp_path / "dump.xml").write_bytes(DUMP.read_bytes())
    follow(page)
    assert (tmp_path / "report" / "index.html").exists()


@pytest.mark.parametrize("page", ["whole-wiki", "values", "time-series", "datasets", "ablation"])
def test_a_task_page(page, follow):
    follow(f"docs/{page}.md")


def test_the_tutorial(follow, tmp_path):
    follow("docs/tutorial.md")
    assert (tmp_path / "points.png").stat().st_size


def test_the_page_on_facts_shows_real_triples(follow, tmp_path):
    follow("docs/facts.md")
    shown = re.findall(r"^<.* \.$", (ROOT / "docs/facts.md").read_text(), re.MULTILINE)
    assert len({*shown} & {*(tmp_path / "out/triples.nt").read_text().splitlines()}) == 2


def test_every_link_leads_to_a_file():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#\s]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
