"""A history drawn as its number of rows over time, with a mark for each version."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from natkey_dagster.histories.changes import Edit
from natkey_dagster.histories.history import History, Version

WIDTH, HEIGHT = 1000, 48


class Mark(NamedTuple):
    x: int
    kind: str
    """version, schema or reverted."""
    version: Version


class Timeline:
    """Coordinates in a box of WIDTH by HEIGHT that spans from the first version to `now`."""

    def __init__(self, history: History, edits: Sequence[Edit], now: int) -> None:
        self._versions = history.versions
        self._reverted = {edit.revision_id for edit in edits if edit.reverted_by is not None}
        last = self._versions[-1]
        self.start = self._versions[0].valid_from
        self.end = max(now, last.valid_to or last.valid_from)
        self.most_rows = max(len(version.table.rows) for version in self._versions)

    @property
    def path(self) -> str:
        """An SVG path along the top of the rows, which falls to 0 while the table is away."""
        steps, edge = [f"M0 {HEIGHT}"], 0
        for version in self._versions:
            left, right = self._x(version.valid_from), self._x(version.valid_to or self.end)
            if left > edge:
                steps.append(f"V{HEIGHT}H{left}")
            if right > left:
                top = HEIGHT - round((HEIGHT - 2) * len(version.table.rows) / (self.most_rows or 1))
                steps.append(f"V{top}H{right}")
            edge = right
        return "".join([*steps, f"V{HEIGHT}"])

    @property
    def marks(self) -> list[Mark]:
        """At most one of a kind at each x, and the rarer kinds on top."""
        distinct = {(mark.kind, mark.x): mark for mark in self._marks()}
        return sorted(distinct.values(), key=lambda mark: mark.kind != "version")

    def _marks(self) -> Iterator[Mark]:
        schema = self._versions[0].schema
        for version in self._versions:
            if version.revision_id in self._reverted:
                kind = "reverted"
            else:
                kind, schema = "version" if version.schema == schema else "schema", version.schema
            yield Mark(self._x(version.valid_from), kind, version)

    def _x(self, time: int) -> int:
        return round(WIDTH * (time - self.start) / max(self.end - self.start, 1))
