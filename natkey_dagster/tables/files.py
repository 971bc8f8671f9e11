"""Read the tables in a file that is not a dump, compressed or not."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from natkey_dagster.errors import InputError, LimitError
from natkey_dagster.progress import say
from natkey_dagster.tables.compression import DamagedError, content_suffix, open_binary
from natkey_dagster.tables.delimited import read_delimited
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.formats import SAMPLE_BYTES, format_of
from natkey_dagster.tables.json_files import read_json
from natkey_dagster.tables.limits import (
    MAX_COMPRESSION,
    MAX_FILE_BYTES,
    MAX_HTML_BYTES,
    MAX_PAGE_CHARACTERS,
    check_limit,
)
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates

_STEP = 1 << 20
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[a-z][\xa5\xb3\xb9\xbe\xbf\xec\xfd][a-z]")
"""Another script, or what would be such as ³ or ¿ within a word."""


def read_file(
    path: Path,
    dialect: Dialect | None = None,
    name: str = "",
    templates: WikiTemplates = NO_TEMPLATES,
) -> Iterator[Table]:
    """The file's tables in order. One without an id gets `name#number`, by default the file's."""
    suffix = content_suffix(path)
    name = (name or path.name).removesuffix("" if path.suffix.lower() == suffix else path.suffix)
    with open_binary(path) as stream:
        start = stream.read(SAMPLE_BYTES)
    try:
        tables = _read(
            path, format_of(suffix, start), Path(name).stem, dialect or Dialect.of(), templates
        )
        for number, table in enumerate(tables, 1):
            if table.id is None:
                table.id = f"{name}#{number}"
            yield table
    except DamagedError:
        raise
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error
    except RecursionError as error:
        raise LimitError(f"{path}: its values are nested too deeply") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8") from error


def _read(
    path: Path, format: str, stem: str, dialect: Dialect, templates: WikiTemplates
) -> Iterator[Table]:
    with open_binary(path) as stream:
        match format:
            case "json":
                _refuse_bomb(path)
                yield from read_json(io.TextIOWrapper(stream, encoding="utf-8-sig"))
            case "csv" | "tsv":
                separator = "," if format == "csv" else "\t"
                yield from filter(None, [read_delimited(_decode(_whole(stream), path), separator)])
            case "html":
                from natkey_dagster.tables.html import read_html

                yield from read_html(_decode(_whole(stream, MAX_HTML_BYTES), path, is_html=True))
            case "workbook":
                from natkey_dagster.tables.workbooks import read_workbook

                yield from read_workbook(_whole(stream), stem)
            case "parquet":
                from natkey_dagster.tables.parquet import read_parquet

                yield read_parquet(_whole(stream))
            case _:
                text = io.TextIOWrapper(stream, encoding="utf-8-sig").read(MAX_PAGE_CHARACTERS + 1)
                title, saved = stem.replace("_", " "), int(path.stat().st_mtime)
                yield from read_wikitext(text, dialect, templates, title, saved)


def _whole(stream: BinaryIO, limit: int = MAX_FILE_BYTES) -> bytes:
    data = stream.read(limit + 1)
    check_limit(len(data), limit, "bytes")
    return data


def _refuse_bomb(path: Path) -> None:
    """Lines of tables may be any number, but a small file must not take hours to read."""
    if content_suffix(path) != path.suffix.lower():
        limit, size = max(MAX_FILE_BYTES, MAX_COMPRESSION * path.stat().st_size), 0
        with open_binary(path) as stream:
            while part := stream.read(_STEP):
                check_limit(size := size + len(part), limit, "bytes once decompressed")


def _decode(data: bytes, path: Path, is_html: bool = False) -> str:
    """Detection mistakes most Western files for Central European ones, so those come first."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    declared = EncodingDetector.find_declared_encoding(data, is_html)
    western = None if _NOT_WESTERN.search(data, 0, _STEP) else "windows-1252"
    found = UnicodeDammit(data, user_encodings=[*filter(None, ["utf-8", declared, western])])
    if found.unicode_markup is None:
        raise InputError("not text in any known encoding; save it as UTF-8")
    if not declared and "utf" not in (encoding := str(found.original_encoding)):
        say(f"{path} is read as {encoding}. If its letters look wrong, save it as UTF-8.")
    return found.unicode_markup
