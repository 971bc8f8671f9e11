"""A table followed through the revisions of its page."""

from dataclasses import dataclass, field

from natkey_dagster.tables.table import Table


@dataclass(slots=True)
class Version:
    """One state of a table, and the revisions for which it stood.

    Times are seconds since 1970 in UTC. A table that was removed and restored has a gap between
    one version's `valid_to` and the next one's `valid_from`. A revert repeats a `content_id`.
    """

    table: Table
    column_ids: tuple[int, ...]
    """For each column, a number that it keeps through the history, wherever it moves."""
    schema: int = 0
    """Versions with the same number have the same columns and headers in the same order."""
    content_id: int = 0
    revision_id: int = 0
    valid_from: int = 0
    end_revision_id: int | None = None
    """The revision that changed or removed this version; None while it stands."""
    valid_to: int | None = None
    reader: int = 1
    """Versions that differ in this were read by different readers."""
    comment: str | None = ""
    """The edit summary of `revision_id`; None if it is hidden or unknown."""
    restores: int | None = None
    """The time of an earlier revision whose whole text `revision_id` brought back."""
    end_comment: str | None = ""
    end_restores: int | None = None
    """The same of `end_revision_id`, if that removed the table."""


@dataclass(slots=True)
class History:
    """The versions of one table, oldest first."""

    id: str
    versions: list[Version] = field(default_factory=list)
    page_id: int = 0

    @classmethod
    def of(cls, table: Table) -> "History":
        """The history of a table that is known in one version only."""
        return cls(str(table.id), [Version(table, tuple(range(table.width)))])

    @property
    def exists(self) -> bool:
        """Whether the page's newest revision holds the table."""
        return self.versions[-1].valid_to is None

    def representatives(self) -> dict[int, Version]:
        """For each schema, the version to predict on: the newest of those with the most rows."""
        by_size = sorted(self.versions, key=lambda version: len(version.table.rows))
        return dict(sorted({version.schema: version for version in by_size}.items()))
