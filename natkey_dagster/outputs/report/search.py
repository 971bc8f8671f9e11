"""What search.js reads: a listing of the tables, what they are filtered by, and their terms."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from natkey_dagster.outputs.report.cards import Card
from natkey_dagster.outputs.report.pieces import as_json, write_piece
from natkey_dagster.outputs.report.states import column_names
from natkey_dagster.outputs.report.terms import LETTERS, TERM_LENGTH, UNSPACED, Terms, words_of
from natkey_dagster.pipeline.reading import Record

PIECE_CHARACTERS = 30_000
FACETS = (
    "page",
    "title",
    "wiki",
    "kind",
    "key",
    "columns",
    "certainty",
    "edits",
    "status",
    "family",
)


class SearchIndex:
    """Writes the listing while the tables stream by. A table is its number in that listing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._facets: dict[str, list] = defaultdict(list)
        self._terms = {"headings": Terms(), "values": Terms()}
        self._starts: list[int] = []
        self._listing: list[Record] = []
        self._tables = self._characters = 0

    @property
    def kinds(self) -> list[str]:
        return sorted(set(self._facets["kind"]))

    def add(self, card: Card, name: str, file: str, page: int) -> None:
        entry = _entry(card) | {"name": name, "file": file}
        facets = entry | {
            "page": page,
            "columns": len(card.key) or None,
            "family": card.family and card.family.id,
        }
        for facet in FACETS:
            self._facets[facet].append(facets[facet])
        places = [card.table.section, card.table.caption]
        self._terms["headings"].add(self._tables, [*entry["headers"], *places])
        self._terms["values"].add(self._tables, entry["values"])
        self._listing.append(entry)
        self._tables += 1
        self._characters += len(as_json(entry))
        if self._characters >= PIECE_CHARACTERS:
            self._write_listing()

    def finish(self) -> Record:
        """Write the rest, and return what the scripts need to find each piece."""
        if self._listing:
            self._write_listing()
        titles = pl.lit(pl.Series(self._facets["title"], dtype=pl.String))
        self._facets["title"] = pl.select(words_of(titles).list.join(" ")).to_series().to_list()
        for facet in FACETS:
            write_piece(self._folder, facet, self._facets[facet])
        firsts = {field: terms.write(self._folder, field) for field, terms in self._terms.items()}
        folding = {"letters": LETTERS, "unspaced": UNSPACED, "termLength": TERM_LENGTH}
        return {"tables": self._tables, "listing": self._starts, **firsts, **folding}

    def _write_listing(self) -> None:
        write_piece(self._folder, f"listing-{len(self._starts)}", self._listing)
        self._starts.append(self._tables - len(self._listing))
        self._listing, self._characters = [], 0


def _entry(card: Card) -> Record:
    table, key = card.table, card.key
    values = (row[column] for row in table.entity_rows for column in key)
    return {
        "id": card.id,
        "title": table.page_title,
        "wiki": card.keyed.wiki,
        "key": card.key_name,
        "kind": card.key_label,
        "certainty": round(100 * card.prediction["probability"]) if key else None,
        "rows": len(table.rows),
        "edits": len(card.steps) - 1,
        "status": "current" if card.keyed.is_current else "removed",
        "family": card.family and card.family.name,
        "headers": list(filter(None, dict.fromkeys(column_names(table)))),
        "values": list(filter(None, dict.fromkeys(values))),
    }
