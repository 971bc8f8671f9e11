"""What the report shows of one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from natkey_dagster.histories.changes import Edit, edits_of
from natkey_dagster.outputs.report.reasons import Reasons
from natkey_dagster.outputs.report.timeline import Timeline
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.reading import Record

ROWS_SHOWN = 500
CELLS_SHOWN = 20_000


class Heading(NamedTuple):
    text: str
    span: int
    is_key: bool


@dataclass
class Card(Standing):
    now: int
    """The time of the wiki's newest revision."""
    reasons: Reasons
    joins: Sequence[Record]

    @cached_property
    def edits(self) -> list[Edit]:
        keys = {schema: found["key_columns"] for schema, found in self.keyed.keys.items()}
        return edits_of(self.keyed.history, {schema: key for schema, key in keys.items() if key})

    @cached_property
    def names(self) -> list[str]:
        """The columns' headers without the title rows that all of them share."""
        header = [row for row in self.table.header if len(set(row)) > 1] or self.table.header
        names = replace(self.table, header=header).column_names
        return [name or f"column {position}" for position, name in enumerate(names)]

    @property
    def key_name(self) -> str:
        return " + ".join(self.names[column] for column in self.key)

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.keyed.history, self.edits, self.now)

    @property
    def rows_shown(self) -> int:
        return min(len(self.table.rows), ROWS_SHOWN, CELLS_SHOWN // (self.table.width or 1))

    def header(self) -> Iterator[list[Heading]]:
        """The header rows, with equal neighbours joined again."""
        key = self.key
        for row in self.table.header:
            runs = groupby((text, column in key) for column, text in enumerate(row))
            yield [Heading(text, len(list(run)), is_key) for (text, is_key), run in runs]

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """The rows to show, each with its class: total, unidentified or none."""
        totals, has_key = set(self.table.total_rows), bool(self.key)
        for position, row in enumerate(self.table.rows[: self.rows_shown]):
            if position in totals:
                yield "total", row
            else:
                yield "unidentified" if has_key and position not in self.identified else "", row
