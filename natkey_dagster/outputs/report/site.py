"""The report as files: an index with search, and one HTML file for each page with tables."""

import shutil
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from natkey_dagster.outputs.folder import filling
from natkey_dagster.outputs.report.contents import day, in_order, names_of
from natkey_dagster.outputs.report.figures import Figures
from natkey_dagster.outputs.report.links import linked_cards
from natkey_dagster.outputs.report.pieces import as_json
from natkey_dagster.outputs.report.plots import PLOTS, write_plots
from natkey_dagster.outputs.report.reasons import with_reasons
from natkey_dagster.outputs.report.search import SearchIndex
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.progress import track
from natkey_dagster.relations.vocabulary import local_name
from natkey_dagster.store.key_models import active_key_model

INDEX, PAGES, ASSETS = "index.html", "pages", "assets"


def write_report(selection: Selection, folder: Path) -> Figures:
    templates = _templates()
    with filling(folder, [INDEX, PAGES, ASSETS]) as scratch:
        assets = scratch / ASSETS
        for each in (scratch / PAGES, assets / "history", assets / "search"):
            each.mkdir(parents=True)
        for path in (Path(__file__).parent / "static").iterdir():
            shutil.copyfile(path, assets / path.name)
        search = SearchIndex(assets / "search")
        figures = _write_pages(selection, scratch, templates, search)
        write_plots(figures, assets)
        html = templates.get_template(INDEX).render(
            figures=figures,
            plots=PLOTS,
            sources=selection.sources(),
            kinds=search.kinds,
            search=search.finish(),
        )
        (scratch / INDEX).write_bytes(html.encode())
    return figures


def _write_pages(
    selection: Selection, root: Path, templates: Environment, search: SearchIndex
) -> Figures:
    figures, template = Figures(), templates.get_template("page.html")
    stream = with_reasons(linked_cards(selection), active_key_model(selection.home))
    pages = groupby(stream, lambda card: _file_of(card.keyed.wiki, card.keyed.history.page_id))
    for file, of_page in track(pages, "Writing pages"):
        cards = in_order(list(of_page))
        names = names_of(cards)
        data = {card.id: card.write_history(root / ASSETS / "history") for card in cards}
        html = template.render(cards=cards, names=names, data=data, source=cards[0].source)
        (root / PAGES / file).write_bytes(html.encode())
        figures.pages += 1
        for card in cards:
            search.add(card, names[card.id], file, figures.pages)
            figures.add(card)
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
        "date": day,
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "counted": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
        "local_name": local_name,
        "json": lambda data: Markup(as_json(data)),
    }
    templates.globals |= {"file_of": _file_of, "zip": zip}
    return templates


def _file_of(wiki: str, page_id: int) -> str:
    return f"{wiki}-{page_id}.html"
