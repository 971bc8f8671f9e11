"""The limits past which a table or page is refused, each well above what real pages hold."""

from natkey_dagster.errors import LimitError

MAX_PAGE_CHARACTERS = 20_000_000
"""In a page, and in its tables together. Wikipedia refuses pages over 2 MiB."""
MAX_CELLS = 2_000_000
"""In one table of wikitext or HTML, with spans expanded and short rows filled."""
MAX_TEXT = 200_000_000
"""Characters in one such table, counting a cell once for each position that it spans."""
MAX_NESTING = 100
"""Tables within tables, or templates within templates. MediaWiki expands templates to 100."""
MAX_GROWTH = 50
"""How many times longer than its call a template's text may be. Nested calls can double it."""
MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534
"""Browsers cut spans to these sizes, and so does natkey."""


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"more than {limit:,} {what}")
