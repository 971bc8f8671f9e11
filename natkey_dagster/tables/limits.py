"""The limits past which a table, page or file is refused, each well above real ones."""

from natkey_dagster.errors import LimitError

MAX_PAGE_CHARACTERS = 20_000_000
"""In a page, and in its tables together. Wikipedia refuses pages over 2 MiB."""
MAX_CELLS = 2_000_000
"""In one table of wikitext or HTML, with spans expanded and short rows filled."""
MAX_TEXT = 200_000_000
"""Characters in one such table, counting a cell once for each position that it spans."""
MAX_NESTING = 100
"""Tables within tables."""
MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534
"""Browsers cut spans to these sizes, and so does natkey."""

MAX_FILE_BYTES = 128_000_000
"""In a file that is one table or workbook, once decompressed, and in a line of JSON Lines."""
MAX_WORKBOOK_BYTES = 250_000_000
"""Of the XML within."""
MAX_HTML_BYTES = 50_000_000
MAX_HTML_TAGS = 2_000_000
MAX_FILE_ROWS = 2_000_000
MAX_FILE_CELLS = 10_000_000
"""In one table of CSV, JSON or a workbook. A spreadsheet holds a million rows."""
MAX_PARQUET_ROWS = 1_000_000
MAX_PARQUET_CELLS = 5_000_000
MAX_PARQUET_TEXT = 100_000_000
"""Lower, since the library that reads them takes memory too."""
MAX_COMPRESSION = 100
"""How many times its stored size a file of table JSON Lines may hold, if that is over the above."""
MAX_PIPED_BYTES = 1_000_000_000


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"more than {limit:,} {what}")


def check_shape(rows: int, cells: int) -> None:
    """For a table that is a file of its own."""
    check_limit(rows, MAX_FILE_ROWS, "rows in a table")
    check_limit(cells, MAX_FILE_CELLS, "cells in a table")
