"""A real MediaWiki as the reference for what templates show, and dumps to fill it with."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.data import DATA

LOCAL_WIKI = DATA.parent / "tools" / "local-wiki"
_NAMESPACES = {"Template": 10, "Module": 828}


def has_mediawiki() -> bool:
    """With the extension that runs Lua."""
    if not (LOCAL_WIKI.exists() and Path("/usr/share/mediawiki").is_dir()):
        return False
    return "luasandbox" in subprocess.run(["php", "-m"], capture_output=True, text=True).stdout


class MediaWiki:
    def __init__(self, folder: Path, language: str = "en") -> None:
        self.folder, self._language = folder, language

    def load(self, dump: Path) -> None:
        """The dump must not be compressed."""
        self._run("import", str(dump))

    def expand(self, pages: Sequence[tuple[str, str]]) -> list[str]:
        """Each title's text with its templates expanded."""
        lines = "".join(
            [json.dumps({"title": title, "text": text}) + "\n" for title, text in pages]
        )
        return [json.loads(line)["text"] for line in self._run("expand", lines=lines).splitlines()]

    def _run(self, *arguments: str, lines: str = "") -> str:
        return subprocess.run(
            [LOCAL_WIKI, self.folder, *arguments],
            input=lines,
            capture_output=True,
            text=True,
            check=True,
            env=os.environ | {"WIKI_LANGUAGE": self._language},
        ).stdout


def write_dump(path: Path, texts: Mapping[str, str], language: str = "en") -> Path:
    """One revision of each page, by canonical title."""
    pages = []
    for number, (title, text) in enumerate(texts.items(), 1):
        namespace = _NAMESPACES.get(title.partition(":")[0], 0)
        model = "<model>Scribunto</model><format>text/plain</format>" * (namespace == 828)
        pages.append(
            f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id><revision>"
            f"<id>{number}</id><timestamp>2024-05-06T07:08:09Z</timestamp>"
            f"<contributor><ip>127.0.0.1</ip></contributor>{model}"
            f'<text xml:space="preserve">{escape(text)}</text></revision></page>\n'
        )
    root = f'xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10" xml:lang="{language}"'
    path.write_text(f"<mediawiki {root}>\n{''.join(pages)}</mediawiki>\n", encoding="utf-8")
    return path
