"""Read the tables in a file of wikitext, HTML, CSV, TSV or JSON Lines, compressed or not."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from natkey_dagster.errors import InputError
from natkey_dagster.tables.compression import content_suffix, open_binary
from natkey_dagster.tables.delimited import read_delimited
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.jsonl import read_records
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext

_WIKITEXT = (".wiki", ".wikitext", ".mediawiki", ".txt")
_HTML = (".html", ".htm", ".xhtml")
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_JSON_LINES = (".jsonl", ".ndjson", ".json")


def read_file(path: Path, dialect: Dialect | None = None) -> Iterator[Table]:
    """The file's tables in order, read by its suffix. One without an id gets `name#number`."""
    suffix = content_suffix(path)
    name = path.name if path.suffix.lower() == suffix else path.stem
    with open_binary(path) as stream:
        try:
            for number, table in enumerate(
                _read(stream, suffix, Path(name).stem, dialect or Dialect.of()), 1
            ):
                if table.id is None:
                    table.id = f"{name}#{number}"
                yield table
        except InputError as error:
            raise type(error)(f"{path}: {error}") from error
        except UnicodeDecodeError as error:
            raise InputError(
                f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8"
            ) from error


def _read(stream: BinaryIO, suffix: str, stem: str, dialect: Dialect) -> Iterator[Table]:
    if suffix == ".txt":
        stream = io.BytesIO(data := stream.read())
        suffix = ".tsv" if _is_tab_separated(data) else suffix
    if suffix in _JSON_LINES:
        yield from read_records(io.TextIOWrapper(stream, encoding="utf-8-sig"))
    elif suffix in _SEPARATORS:
        yield from filter(None, [read_delimited(_decode(stream), _SEPARATORS[suffix])])
    elif suffix in _HTML:
        from natkey_dagster.tables.html import read_html

        yield from read_html(_decode(stream))
    elif suffix in _WIKITEXT:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig").read(MAX_PAGE_CHARACTERS + 1)
        for table in read_wikitext(text, dialect):
            table.page_title = stem.replace("_", " ")
            yield table
    else:
        raise InputError("not a MediaWiki dump, nor named .wiki, .html, .csv, .tsv or .jsonl")


def _is_tab_separated(data: bytes) -> bool:
    """Spreadsheets name tab-separated text .txt, as people do wikitext."""
    lines = [line for line in data[:100_000].splitlines() if line.strip(b"\0")][:20]
    has_tabs = sum(b"\t" in line for line in lines) * 2 > len(lines)
    return has_tabs and not any(mark in data for mark in (b"{|", b"{{", b"<table"))


def _decode(stream: BinaryIO) -> str:
    from bs4 import UnicodeDammit

    data = stream.read()
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup
    if text is None:
        raise InputError("not text in any known encoding; save it as UTF-8")
    return text
