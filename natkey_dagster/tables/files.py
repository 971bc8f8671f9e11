"""Read the tables in a file that is not a dump, compressed or not."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from natkey_dagster.errors import InputError, LimitError
from natkey_dagster.progress import say
from natkey_dagster.tables.compression import DamagedError, content_suffix, open_binary
from natkey_dagster.tables.decoding import decode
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
from natkey_dagster.tables.sheets import has_unclear_header
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates

_STEP = 1 << 20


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
        format = format_of(suffix, start)
        tables = _read(path, format, Path(name).stem, dialect or Dialect.of(), templates)
        for number, table in enumerate(tables, 1):
            if table.id is None:
                table.id = f"{name}#{number}"
            if format in ("csv", "tsv", "workbook") and has_unclear_header(table):
                say(
                    f"{table.id}: the row that begins {table.header[0][0][:40]!r} looks like the "
                    "others, and is taken as the header. If it is a record, add a header above it."
                )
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
                yield from filter(None, [read_delimited(decode(_whole(stream), path), separator)])
            case "html":
                from natkey_dagster.tables.html import read_html

                yield from read_html(decode(_whole(stream, MAX_HTML_BYTES), path, is_html=True))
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
