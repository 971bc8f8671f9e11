"""The one shape that every reader produces and every later step consumes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, NamedTuple


class Item(NamedTuple):
    """A part of a cell's text, and where it leads."""

    text: str
    link: str | None = None
    """A page's title, followed by #Section if the link names one."""

    @property
    def page(self) -> str | None:
        return self.link and self.link.partition("#")[0]


class Markup(NamedTuple):
    """What a cell holds beside its visible text. Styles count characters of that text."""

    links: tuple[str, ...] = ()
    """The pages that it links to, without their sections."""
    images: int = 0
    templates: int = 0
    bold: int = 0
    italic: int = 0
    other_style: int = 0
    is_row_header: bool = False
    anchors: tuple[Item, ...] = ()
    """Read these with `linked`. Empty for a cell that is one link to a whole page, as most are."""
    items: tuple[Item, ...] = ()
    """Its lines or list items, if it has several. One that links to several places has no link."""

    @classmethod
    def from_lists(cls, values: Sequence[Any]) -> "Markup":
        """From the fields in order, as JSON holds them. The last two may be missing."""
        parts = [tuple([Item(*item) for item in items]) for items in values[7:]]
        return cls(tuple(values[0]), *values[1:7], *parts)

    def linked(self, text: str) -> tuple[Item, ...]:
        """For each link of the cell with this text, the words that it covers and its target."""
        if self.anchors or len(self.links) != 1:
            return self.anchors or tuple([Item("", page) for page in self.links])
        return (Item(text, self.links[0]),)


@dataclass(slots=True)
class Table:
    """A rectangular grid of visible text with spans expanded, and where it was found.

    Readers share rows between tables, so treat a table as immutable: change it with
    `dataclasses.replace`.
    """

    rows: list[list[str]]
    header: list[list[str]] = field(default_factory=list)
    markup: list[list[Markup | None]] | None = None
    """Shaped like `rows`, None for a plain cell; None altogether if the source has no markup."""
    kind: str = "data"
    """data, layout, infobox or navigation. Only data tables have keys."""
    total_rows: list[int] = field(default_factory=list)
    """Indexes of totals and footers in `rows`. They do not count against a key."""
    caption: str = ""

    id: str | int | None = None
    page_title: str = ""
    section: str = ""
    text_before: str = ""
    text_after: str = ""
    line: int | None = None
    revision_id: int | None = None

    subject_column: int | None = None
    global_keys: list[list[int]] | None = None
    local_keys: list[list[int]] | None = None

    def copy(self) -> "Table":
        """With the same rows. It is five times quicker than `dataclasses.replace`."""
        return Table(*_values_of(self))

    @property
    def width(self) -> int:
        grid = self.rows or self.header
        return len(grid[0]) if grid else 0

    @property
    def column_names(self) -> list[str]:
        """One name per column: its distinct header cells from the top down, or ''."""
        if len(self.header) < 2:
            return list(self.header[0]) if self.header else [""] * self.width
        columns = zip(*self.header, strict=True)
        return [" / ".join(filter(None, dict.fromkeys(cells))) for cells in columns]

    @property
    def entity_rows(self) -> list[list[str]]:
        """The rows that a key must tell apart: all but the totals."""
        if not self.total_rows:
            return self.rows
        totals = set(self.total_rows)
        return [row for index, row in enumerate(self.rows) if index not in totals]


_values_of = attrgetter(*(each.name for each in fields(Table)))
