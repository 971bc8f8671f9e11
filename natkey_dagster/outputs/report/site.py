"""The report as files: an index with search, and one HTML file for each page with tables."""

import json
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from natkey_dagster.outputs.folder import filling
from natkey_dagster.outputs.pages import Page, records
from natkey_dagster.outputs.report.cards import Card
from natkey_dagster.outputs.report.figures import Figures
from natkey_dagster.outputs.report.plots import PLOTS, write_plots
from natkey_dagster.outputs.report.reasons import with_reasons
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.pipeline.reading import Record, published_ledgers
from natkey_dagster.progress import track
from natkey_dagster.relations.vocabulary import local_name
from natkey_dagster.store.warehouse import connect

INDEX, PAGES, ASSETS = "index.html", "pages", "assets"
KEYS_LISTED = 3


class Entry(NamedTuple):
    """A page in the search index. search.js reads these fields in this order."""

    title: str
    file: str
    wiki: str
    tables: int
    versions: int
    keys: list[str]


def write_report(selection: Selection, folder: Path) -> Figures:
    templates, figures, entries = _templates(), Figures(), []
    with filling(folder, [INDEX, PAGES, ASSETS]) as scratch:
        (scratch / PAGES).mkdir()
        template = templates.get_template("page.html")
        for page, cards in track(_pages(selection), "Writing pages"):
            entries.append(entry := _entry(page, cards))
            html = template.render(page=entry, cards=cards, source=cards[0].source)
            (scratch / PAGES / entry.file).write_bytes(html.encode())
            figures.pages += 1
            for card in cards:
                figures.add(card)
        _write_assets(scratch / ASSETS, figures, entries)
        html = templates.get_template(INDEX).render(
            figures=figures, plots=PLOTS, sources=selection.sources()
        )
        (scratch / INDEX).write_bytes(html.encode())
    return figures


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("natkey_dagster.outputs.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "date": lambda seconds: time.strftime("%Y-%m-%d", time.gmtime(seconds)),
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "counted": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
        "local_name": local_name,
    }
    templates.globals |= {"file_of": _file_of, "enumerate": enumerate}
    return templates


def _file_of(wiki: str, page_id: int) -> str:
    return f"{wiki}-{page_id}.html"


def _pages(selection: Selection) -> Iterator[tuple[Page, list[Card]]]:
    """Each page's tables: those that exist before those that were removed, data tables first."""
    joins = _joins(selection)
    now = {
        ledger.wiki: max(load.delivery.newest or 0 for load in ledger.published)
        for ledger in published_ledgers(selection.home)
    }
    cards = (
        Card(keyed, now[keyed.wiki], reasons, joins.get(keyed.history.id, ()))
        for keyed, reasons in with_reasons(selection.home, selection.histories())
    )
    for page, of_page in groupby(cards, lambda card: (card.keyed.wiki, card.keyed.history.page_id)):
        yield Page(*page), sorted(of_page, key=_prominence)


def _prominence(card: Card) -> tuple[bool, bool, int]:
    return not card.keyed.is_current, card.table.kind != "data", card.table.line or 0


def _joins(selection: Selection) -> dict[str, list[Record]]:
    joins = defaultdict(list)
    with connect(selection.home) as database:
        for wiki in selection.wikis:
            page_ids = selection.page_ids(wiki)
            for join in records(database, "best_joins", wiki=wiki, page_ids=page_ids):
                joins[join["table_id"]].append(join)
    return joins


def _entry(page: Page, cards: list[Card]) -> Entry:
    keys = dict.fromkeys(card.key_name for card in cards if card.key)
    versions = sum(len(card.keyed.history.versions) for card in cards)
    title = cards[0].table.page_title
    return Entry(title, _file_of(*page), page.wiki, len(cards), versions, list(keys)[:KEYS_LISTED])


def _write_assets(folder: Path, figures: Figures, entries: list[Entry]) -> None:
    """The search index is a script, since a page opened from disk may not fetch data."""
    folder.mkdir()
    for path in (Path(__file__).parent / "static").iterdir():
        shutil.copyfile(path, folder / path.name)
    write_plots(figures, folder)
    entries.sort(key=lambda entry: (not entry.keys, -entry.versions, entry.title))
    listed = json.dumps(entries, separators=(",", ":")).replace("<", "\\u003c")
    (folder / "pages.js").write_bytes(f"const PAGES = {listed};\n".encode())
