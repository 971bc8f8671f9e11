"""All the tables of one page, each with its place in it."""

from collections.abc import Iterator

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.scan import scan
from natkey_dagster.tables.wikitext.sources import read_source, visible_text
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates


def read_wikitext(
    text: str,
    dialect: Dialect,
    templates: WikiTemplates = NO_TEMPLATES,
    page_title: str = "",
    timestamp: int = 0,
) -> Iterator[Table]:
    visible = visible_text(dialect)
    for span in scan(text, dialect):
        try:
            reading = read_source(span.source, dialect, templates, page_title, timestamp)
        except LimitError as error:
            raise LimitError(f"line {span.line}: {error}") from error
        for table in reading.tables:
            table.line, table.section = span.line + (table.line or 0), visible(span.heading)
            table.text_before, table.text_after = visible(span.before), visible(span.after)
            table.page_title = page_title
            yield table
