"""The paragraphs that contexts are found in: JSON Lines with a `text`, or a dump's articles."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from natkey_dagster.dumps.export import is_dump, read_pages, read_site
from natkey_dagster.errors import InputError, LimitError
from natkey_dagster.tables.compression import open_binary
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.preprocess import strip_tags

# Any other line belongs to a heading, a list, a table or a template's arguments.
_PROSE = re.compile(r"^(?:\w|''|\[\[|\").*", re.MULTILINE)


def read_paragraphs(path: Path) -> Iterator[str]:
    return _from_dump(path) if is_dump(path) else _from_json_lines(path)


def _from_json_lines(path: Path) -> Iterator[str]:
    with open_binary(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                # A lone surrogate is valid JSON, but not text.
                yield json.loads(line)["text"].encode(errors="replace").decode()
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise InputError(
                    f'{path}, line {number}: expected a JSON object with a "text".'
                ) from error


def _from_dump(path: Path) -> Iterator[str]:
    site = read_site(path)
    dialect = Dialect.of(site.language, site.namespaces)
    for wikitext in _last_revisions(path):
        with suppress(LimitError):
            for line in _PROSE.findall(strip_tags(wikitext)):
                if paragraph := render_cell(line, dialect)[0]:
                    yield paragraph


def _last_revisions(path: Path) -> Iterator[str]:
    """A long history comes as several pages in a row."""
    for _, pieces in groupby(read_pages(path), key=lambda page: page.id):
        revisions = (own for page in pieces for own in page.revisions if own.text is not None)
        if last := max(revisions, key=lambda own: (own.timestamp, own.id), default=None):
            yield last.text or ""
