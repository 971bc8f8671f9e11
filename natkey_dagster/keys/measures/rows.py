"""Which rows of a table a key must tell apart."""

from dataclasses import replace
from itertools import compress

from natkey_dagster.tables.table import Table

STRAY_COPIES = 0.2
"""Rows that equal an earlier one are slips, unless more than this share of the rows do."""


def telling_rows(table: Table) -> list[int]:
    """The indexes of all rows but totals, blank rows, dividers and stray copies."""
    rows, totals = table.rows, set(table.total_rows)
    kept = [at for at, row in enumerate(rows) if any(row) and at not in totals]
    if table.width > 2:
        full = list(compress(kept, map(_has_two_texts, map(rows.__getitem__, kept))))
        kept = full if 2 * len(full) > len(kept) else kept
    first = {hash(tuple(rows[at])): at for at in reversed(kept)}
    copies = len(kept) - len(first)
    return sorted(first.values()) if 0 < copies <= max(1, STRAY_COPIES * len(kept)) else kept


def _has_two_texts(row: list[str]) -> bool:
    return "" != row[0] != row[1] != "" or len({"", *row}) > 2


def without_strays(table: Table) -> Table:
    kept = telling_rows(table)
    return table if len(kept) == len(table.rows) else with_rows(table, kept)


def with_rows(table: Table, kept: list[int]) -> Table:
    markup = table.markup and [table.markup[at] for at in kept]
    return replace(table, rows=[table.rows[at] for at in kept], markup=markup, total_rows=[])
