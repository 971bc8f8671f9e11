"""A table's headers, and how they stand to the words around the table."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from natkey_dagster.tables.table import Table

LONGEST_HEADER = 32
DEEPEST_HEADER = 4
ROW_BREAK, CELL_BREAK = "\n", "\t"
TOPIC_WORDS = 4
"""So many words are kept from each of the page title, and the section with the caption."""

OF_HEADER = ("has_header", "header_hash", "header_length", "header_digits", "header_copies")
FROM_CONTEXT = ("in_headings", "in_paragraphs", "title_on_top", "before_sections")

_WORD = re.compile(r"[^\W\d_]+|\d+")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> tuple[str, ...]:
    """Lower-cased and without a plural s. A number stands only for its count of digits."""
    words = _WORD.findall(_HUMP.sub(" ", text[:400]).casefold())
    return tuple("0" * len(w) if w[0].isdigit() else w.removesuffix("s") or w for w in words)


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def header_text(table: Table) -> str:
    """The header as one string, which is how distinct headers are told apart and stored."""
    rows = table.header[-DEEPEST_HEADER:]
    return ROW_BREAK.join(CELL_BREAK.join(map(_header_cell, row)) for row in rows)


def header_cells(header: str) -> list[list[str]]:
    return [row.split(CELL_BREAK) for row in header.split(ROW_BREAK)] if header else []


def column_names(table: Table) -> tuple[str, ...]:
    """Each column's lowest header cell that has text."""
    columns = zip(*table.header[-DEEPEST_HEADER:], strict=True)
    names = tuple(_header_cell(next(filter(None, reversed(cells)), "")) for cells in columns)
    return names or ("",) * table.width


def topic_marks(table: Table) -> list[int]:
    """16-bit hashes of the words that say what the table is about; 0 where they run out."""
    marks = []
    for words in (words_of(table.section) + words_of(table.caption), words_of(table.page_title)):
        kept = words if len(words) <= TOPIC_WORDS else words[:2] + words[2 - TOPIC_WORDS :]
        marks += [checksum(word) & 0xFFFF for word in kept] + [0] * (TOPIC_WORDS - len(kept))
    return marks


def measure_context(
    tables: Sequence[Table], headers: Sequence[tuple[str, ...]]
) -> dict[str, np.ndarray]:
    """For each column, the OF_HEADER and FROM_CONTEXT features."""
    rows = []
    for table, names in zip(tables, headers, strict=True):
        of_table = _place_on_page(table)
        headings = {*words_of(table.page_title), *words_of(table.section), *words_of(table.caption)}
        paragraphs = (table.text_before[-1000:] + table.text_after[:1000]).casefold()
        for name, of_header in zip(names, _of_headers(names), strict=True):
            words = words_of(name)
            share = 1 / (len(words) or 1)
            in_headings = len(headings.intersection(words)) * share
            in_paragraphs = sum(len(word) > 2 and word in paragraphs for word in words) * share
            rows.append((*of_header, in_headings, in_paragraphs, *of_table))
    return dict(zip(OF_HEADER + FROM_CONTEXT, np.array(rows, dtype=np.float64).T, strict=True))


@lru_cache(maxsize=1 << 12)
def _of_headers(names: tuple[str, ...]) -> list[tuple[int, ...]]:
    copies = Counter(names)
    return [
        (
            name != "",
            checksum(name) & 0xFFFFFF,
            len(name),
            sum(map(str.isdigit, name)),
            copies[name] if name else 0,
        )
        for name in names
    ]


def _place_on_page(table: Table) -> tuple[float, float]:
    """A table that stands before any section, under the page's own name, is usually an infobox."""
    if not table.page_title:
        return np.nan, np.nan
    title = set(words_of(table.page_title.partition("(")[0]))
    top = " ".join(dict.fromkeys([table.caption, *(table.header or table.rows)[0][:3]]))
    title_on_top = len(title.intersection(words_of(top))) / (len(title) or 1)
    return title_on_top, np.nan if table.markup is None else not table.section


@lru_cache(maxsize=1 << 14)
def _header_cell(text: str) -> str:
    return " ".join(text[:LONGEST_HEADER].split())
