"""Which rows of a table a key must tell apart."""

from dataclasses import replace

from natkey_dagster.tables.table import Table

STRAY_COPIES = 0.2
"""Rows that equal an earlier one are slips, unless more than this share of the rows do."""


def telling_rows(table: Table) -> list[int]:
    """The indexes of all rows but totals, blank rows, dividers and stray copies."""
    totals = set(table.total_rows)
    texts = {at: len({"", *row}) - 1 for at, row in enumerate(table.rows) if at not in totals}
    kept = [at for at, count in texts.items() if count]
    full = [at for at, count in texts.items() if count > 1]
    if table.width > 2 and 2 * len(full) > len(kept):
        kept = full
    first = {hash(tuple(table.rows[at])): at for at in reversed(kept)}
    copies = len(kept) - len(first)
    return sorted(first.values()) if 0 < copies <= max(1, STRAY_COPIES * len(kept)) else kept


def without_strays(table: Table) -> Table:
    kept = telling_rows(table)
    return table if len(kept) == len(table.rows) else with_rows(table, kept)


def with_rows(table: Table, kept: list[int]) -> Table:
    markup = table.markup and [table.markup[at] for at in kept]
    return replace(table, rows=[table.rows[at] for at in kept], markup=markup, total_rows=[])
