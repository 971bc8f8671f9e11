"""The tutorial's commands and queries, run as they stand in its page."""

import re
import shlex
from pathlib import Path

from tests.wikis import sql

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)


def test_every_step_works(natkey, tmp_path, monkeypatch):
    monkeypatch.delenv("NATKEY_HOME")
    (tmp_path / "natkey_dagster").symlink_to(ROOT / "natkey_dagster")
    assert {language for language, _ in BLOCKS} >= {"sh", "sql"}
    for language, block in BLOCKS:
        if language == "sql":
            assert sql(tmp_path / "tutorial", block), block
        if language == "python":
            exec(block, {})
        for line in block.splitlines() if language == "sh" else ():
            program, *arguments = shlex.split(line, comments=True)
            if program == "export":
                monkeypatch.setenv(*arguments[0].split("="))
            elif arguments != ["ui"]:
                result = natkey(*arguments)
                assert result.code == 0, result.err
    assert (tmp_path / "points.png").stat().st_size
