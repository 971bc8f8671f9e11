"""All the tables of one page, each with its place in it."""

from collections.abc import Iterator

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.parse import parse_table
from natkey_dagster.tables.wikitext.scan import neighbours, scan


def read_wikitext(text: str, dialect: Dialect) -> Iterator[Table]:
    for span in scan(text, dialect):
        try:
            table = parse_table(span.source, dialect)
        except LimitError as error:
            raise LimitError(f"line {span.line}: {error}") from error
        table.line, table.section = span.line, span.section
        table.text_before, table.text_after = neighbours(text, span, dialect)
        yield table
