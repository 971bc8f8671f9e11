"""The commands and queries of the tutorial and of the page on facts, run as they stand."""

import os
import re
import shlex
from pathlib import Path

from tests.wikis import sql

ROOT = Path(__file__).parents[2]


def test_every_step_works(natkey, tmp_path, monkeypatch):
    follow("tutorial.md", natkey, tmp_path, monkeypatch)
    assert (tmp_path / "points.png").stat().st_size


def test_the_page_on_facts_works_and_shows_real_triples(natkey, tmp_path, monkeypatch):
    follow("facts.md", natkey, tmp_path, monkeypatch)
    shown = re.findall(r"^<.* \.$", (ROOT / "docs/facts.md").read_text(), re.MULTILINE)
    assert len({*shown} & {*(tmp_path / "out/triples.nt").read_text().splitlines()}) == 2


def follow(page, natkey, tmp_path, monkeypatch):
    blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    monkeypatch.delenv("NATKEY_HOME")
    (tmp_path / "natkey_dagster").symlink_to(ROOT / "natkey_dagster")
    assert {language for language, _ in blocks} >= {"sh", "sql"}
    for language, block in blocks:
        if language == "sql":
            assert sql(os.environ["NATKEY_HOME"], block), block
        if language == "python":
            exec(block, {})
        for line in block.splitlines() if language == "sh" else ():
            program, *arguments = shlex.split(line, comments=True)
            if program == "export":
                monkeypatch.setenv(*arguments[0].split("="))
            elif arguments != ["ui"]:
                result = natkey(*arguments)
                assert result.code == 0, result.err
