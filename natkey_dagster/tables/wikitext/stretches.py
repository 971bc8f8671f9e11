"""Read some lines of a page for their tables and runs, and cut them into parts."""

from natkey_dagster.tables.limits import MAX_NESTING, MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.wikitext.extents import NO_TABLES, Pairing, pair
from natkey_dagster.tables.wikitext.marks import Marks
from natkey_dagster.tables.wikitext.parts import Extent, Part, may_end_in_run
from natkey_dagster.tables.wikitext.runs import Runs

_PROSE_LENGTH = 1200
"""Characters in a part without tables. Short parts are quick to scan, and few quick to compare."""


class Stretch:
    """A page, or some of its lines, with the extents of its tables and runs."""

    def __init__(self, text: str, marks: Marks) -> None:
        self._text = text
        self._masked, found = marks.find(text)
        pairing = pair(self._masked, found) if found else NO_TABLES
        tables = checked_extents(pairing)
        self._ties, self.is_tidy = pairing.ties, pairing.is_tidy
        self._extents: list[Extent] = []
        if "{" in self._masked:
            runs = Runs(self._masked, tables, pairing.opened_by_calls)
            self._ties, self.is_tidy = self._ties + runs.ties, self.is_tidy and runs.is_tidy
            for start, end in runs.extents:
                self._extents.append((start, end, True))
        for start, end in tables:
            self._extents.append((start, end, False))
        self._extents.sort()

    @property
    def may_end_in_run(self) -> bool:
        return may_end_in_run(self._masked, self._extents)

    @property
    def ends_line(self) -> bool:
        """Whether a new line follows, and not in a comment."""
        return self._masked[-1:] in "\n"

    def whole(self) -> Part:
        return Part(self._text, self._masked, self._extents)

    def parts(self) -> list[Part]:
        """Of a tidy stretch: each outermost table's lines, and the prose between them."""
        parts = []
        waiting = self._extents[::-1]
        floor = 0
        for limit in self._cuts():
            if limit > floor:
                extents = []
                while waiting and waiting[-1][0] < limit:
                    start, end, is_run = waiting.pop()
                    extents.append((start - floor, end - floor, is_run))
                text = self._text[floor:limit]
                masked = text if self._masked is self._text else self._masked[floor:limit]
                parts.append(Part(text, masked, extents))
                floor = limit
        return parts

    def _cuts(self) -> list[int]:
        """Prose is cut only once it has doubled, so that an edit leaves no scrap behind."""
        masked, size = self._masked, len(self._masked)
        cuts, at = [], 0
        whole = sorted([*self._extents, *map(tuple, self._ties)]) if self._ties else self._extents
        for extent in (*whole, (size, size)):
            start, end = extent[0], extent[1]
            if start >= at:
                cuts.append(at)
                line = masked.rfind("\n", at, start) + 1 or at
                while line - at > 2 * _PROSE_LENGTH:
                    cuts.append(at := masked.find("\n", at + _PROSE_LENGTH, line) + 1)
                cuts += [line] * (start < size)
            if end >= at:
                at = masked.find("\n", end) + 1 or size
        return [*cuts, size]


def checked_extents(pairing: Pairing) -> list[list[int]]:
    """Tables that are not nested are no longer than their page."""
    if pairing.depth > 1:
        check_limit(pairing.depth, MAX_NESTING, "nested tables")
        check_size(sum([end - start for start, end in pairing.extents]))
    return pairing.extents


def check_size(characters: int) -> None:
    check_limit(characters, MAX_PAGE_CHARACTERS, "characters in a page's tables")
