"""English Wikipedia's real modules as a wiki's pages, from checkouts that the user provides.

ENGLISH is `results/module` of github.com/mrlucasrib/Wikimedia-microtask (830 modules of October
2020). It lacks subpages, which come from BULGARIAN, github.com/wikimedia-bg/wikipedia-lua. Neither
has templates: those of `enwiki-templates-2015` are added, and the one-line wrappers below.
"""

import argparse
from pathlib import Path

from benchmarks.data import DATA
from natkey_dagster.dumps.templates import TemplatePages

IN_BULGARIAN = {"Module:Convert", "Module:Sports table"}
"""These must be of the same age as their subpages, and so show Bulgarian words."""
WRAPPERS = {
    "Episode table": "Episode table|main",
    "Episode table/part": "Episode table|part",
    "Episode list": "Episode list|list",
    "Series overview": "Series overview|main",
    "Television critical response": "Television critical response|main",
    "Track listing": "Track listing|main",
    "Album ratings": "Album ratings|main",
    "Sports table": "Sports table|main",
    "Medals table": "Medals table|createTable",
    "Historical populations": "Historical populations|poptable",
    "Election results": "Election results|main",
    "Football box": "Football box|main",
    "Aligned table": "Aligned table|table",
    "Weather box": "Weather box|main",
    "Convert": "Convert|convert",
    "Cvt": "Convert|convert|abbr=on",
    "Date table sorting": "Date table sorting|main",
    "Number table sorting": "Number table sorting|main",
}
LANG = "local function text(a) return a[2] or a.text end return {_lang = text, _transl = text}"
"""Episode list loads this module, whose data neither checkout has."""
REDIRECTS = {
    "Tracklist": "Track listing",
    "Album reviews": "Album ratings",
    "Footballbox": "Football box",
    "Dts": "Date table sorting",
    "Nts": "Number table sorting",
}


def add_options(parser: argparse.ArgumentParser, is_required: bool = True) -> None:
    parser.add_argument(
        "--modules", nargs=2, type=Path, required=is_required, metavar=("ENGLISH", "BULGARIAN")
    )


def real_pages(english: Path, bulgarian: Path) -> dict[str, str]:
    old = TemplatePages.of(DATA / "dumps" / "current" / "enwiki-templates-2015.xml.xz")
    pages = dict(old.templates().texts)
    for path in sorted(bulgarian.glob("*.d/**/*")):
        if path.is_file() and path.name != "doc" and path.suffix != ".css":
            name = path.relative_to(bulgarian).as_posix().replace(".d/", "/")
            pages[f"Module:{name}"] = path.read_text()
    for path in sorted(english.glob("Module:*.lua")):
        pages[path.stem.rpartition("_")[0].replace("_", "/")] = path.read_text()
    for title in IN_BULGARIAN:
        pages[title] = (bulgarian / f"{title.removeprefix('Module:')}.lua").read_text()
    pages = {title: text.replace("Модул:", "Module:") for title, text in pages.items()}
    pages["Module:Lang"] = LANG
    pages |= {f"Template:{name}": f"{{{{#invoke:{call}}}}}" for name, call in WRAPPERS.items()}
    return pages | {f"Template:{a}": f"#REDIRECT [[Template:{b}]]" for a, b in REDIRECTS.items()}
