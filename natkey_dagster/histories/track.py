"""A table history while it is being built."""

from collections import deque

from natkey_dagster.histories.columns import ColumnMatcher
from natkey_dagster.histories.extraction import Content, Placement, Snapshot
from natkey_dagster.histories.history import History, Version
from natkey_dagster.tables.table import Table

VERSIONS_COMPARED = 5


class Track:
    """Adds versions to a history, and remembers what later tables are compared with."""

    def __init__(self, history: History, page_title: str) -> None:
        self.history = history
        self.position = 0
        """The table's place on the page when it was last there."""
        self.recent: deque[int] = deque(maxlen=VERSIONS_COMPARED)
        """Content ids, newest first."""
        self.column_names: tuple[str, ...] = ()
        self._page_title = page_title
        self._columns = ColumnMatcher()
        self._schemas: dict[object, int] = {}

    @property
    def last(self) -> Version:
        return self.history.versions[-1]

    def names_in(self, table: Table) -> tuple[str, ...]:
        """A table's column names, which are nearly always those of this track."""
        if table.header and self.history.versions and table.header == self.last.table.header:
            return self.column_names
        return tuple(table.column_names)

    def advance(self, snapshot: Snapshot, placement: Placement, content: Content) -> None:
        """Record the table as this revision has it: a new version unless nothing changed."""
        content_id, line, section, _ = placement
        moment, table = snapshot.moment, content.table
        if self.history.versions and self.history.exists:
            if self.last.content_id == content_id and self.last.table.section == section:
                return
            self.last.valid_to, self.last.end_revision_id = moment
        self.column_names = self.names_in(table)
        column_ids = self._columns.identify(content_id, table, self.column_names)
        schema = self._schemas.setdefault(
            (column_ids, self.column_names, table.kind), len(self._schemas)
        )
        placed = place(table, self.history.id, self._page_title, section, line, moment.revision_id)
        version = Version(
            placed, column_ids, schema, content_id, moment.revision_id, moment.timestamp
        )
        version.reader = content.reader
        version.comment, version.restores = snapshot.comment, _restores(snapshot)
        self.history.versions.append(version)
        if content_id in self.recent:
            self.recent.remove(content_id)
        self.recent.appendleft(content_id)

    def remove(self, snapshot: Snapshot) -> None:
        last = self.last
        last.valid_to, last.end_revision_id = snapshot.moment
        last.end_comment, last.end_restores = snapshot.comment, _restores(snapshot)


def _restores(snapshot: Snapshot) -> int | None:
    return snapshot.restores.timestamp if snapshot.restores else None


def place(
    table: Table, table_id: str, page_title: str, section: str, line: int, revision_id: int
) -> Table:
    """A parsed table text as it stands in one revision of a page."""
    placed = table.copy()
    placed.id, placed.page_title, placed.section = table_id, page_title, section
    placed.line, placed.revision_id = line, revision_id
    return placed
