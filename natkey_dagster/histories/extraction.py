"""The tables in a page's revisions, with each distinct source read once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from natkey_dagster.errors import LimitError
from natkey_dagster.histories.sources import Moment, ScannedRevision, SourcePlace
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.parts import fingerprint
from natkey_dagster.tables.wikitext.sources import Reading, read_source, visible_text
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates


class Placement(NamedTuple):
    """Where a table stands in one revision."""

    content_id: int
    line: int
    section: str
    number: int
    """Its place among the tables, with those that templates make last. Ids end with it."""


class Snapshot(NamedTuple):
    """The tables of one revision, in page order."""

    moment: Moment
    placements: tuple[Placement, ...] = ()
    comment: str | None = ""
    """None if it is hidden or unknown."""
    restores: Moment | None = None
    """The latest earlier revision with the same text, unless that is the one just before."""


class Content(NamedTuple):
    """A parsed table, with the paragraphs around it where it first appeared."""

    table: Table
    reader: int = 1
    """0 for cells that format 1 stored without their wikitext."""


class Appearance(NamedTuple):
    moment: Moment
    place: SourcePlace


class Made(NamedTuple):
    """A table that a source makes."""

    content_id: int
    lines_above: int
    is_literal: bool
    """Whether it is written out, and so is there whatever the templates are."""


class Extraction(NamedTuple):
    """What came of one source. A rejected one is taken to make one table, which has no content."""

    made: tuple[Made, ...]
    reading: Reading
    rejected: str | None = None

    @property
    def tables(self) -> Iterator[tuple[int, Table]]:
        return zip([each.content_id for each in self.made], self.reading.tables, strict=False)


@dataclass(frozen=True)
class Extractor:
    """One set of templates renders all of a page's revisions, as on Wikipedia."""

    dialect: Dialect
    templates: WikiTemplates = NO_TEMPLATES

    def extract(
        self, source: str, first: Appearance, title: str, paragraphs: Mapping[int, str]
    ) -> Extraction:
        source_id = first.place.source_id
        is_literal = not source.lstrip(": \t").startswith("{{")
        try:
            reading = read_source(
                source, self.dialect, self.templates, title, first.moment.timestamp
            )
        except LimitError as error:
            return Extraction((Made(source_id, 0, is_literal),), Reading([]), str(error))
        made, visible = [], visible_text(self.dialect)
        for at, table in enumerate(reading.tables):
            content_id = fingerprint(f"{source_id}/{at}") if at else source_id
            made.append(Made(content_id, table.line or 0, is_literal and not at))
            if paragraphs and table.kind == "data":
                table.text_before = visible(paragraphs.get(first.place.before or 0, ""))
                table.text_after = visible(paragraphs.get(first.place.after or 0, ""))
        return Extraction(tuple(made), reading)

    def snapshots(
        self,
        revisions: Iterable[ScannedRevision],
        made: Mapping[int, Sequence[Made]],
        restores: Mapping[int, Moment],
        former: Mapping[int, Sequence[int]] = {},
    ) -> Iterator[Snapshot]:
        """`made` has the tables of each source, and `restores` is by revision id.

        So is `former`, the contents that were numbered before and keep their numbers.
        """
        visible = visible_text(self.dialect)
        places: tuple[SourcePlace, ...] = ()
        placements: tuple[Placement, ...] = ()
        for each in revisions:
            if each.places is not places:
                places = each.places
                placements = _placements(places, made, visible, former.get(each.revision_id, ()))
            yield Snapshot(each.moment, placements, each.comment, restores.get(each.revision_id))


def _placements(
    places: Iterable[SourcePlace],
    made: Mapping[int, Sequence[Made]],
    visible: Callable[[str], str],
    former: Sequence[int],
) -> tuple[Placement, ...]:
    """Format 1 stored headings as they are rendered."""
    tables = [
        (table, line + table.lines_above, heading if before is None else visible(heading))
        for source_id, line, heading, before, _ in places
        for table in made[source_id]
    ]
    numbers: Sequence[int] = range(len(tables))
    if former or not all(table.is_literal for table, _, _ in tables):
        numbers = _numbers([table for table, _, _ in tables], former)
    return tuple(
        [
            Placement(table.content_id, line, section, number)
            for (table, line, section), number in zip(tables, numbers, strict=True)
        ]
    )


def _numbers(tables: Sequence[Made], former: Sequence[int]) -> list[int]:
    """So that a table which a newer template makes takes no other table's id."""
    held: dict[int, list[int]] = {}
    for number, content_id in reversed(list(enumerate(former))):
        held.setdefault(content_id, []).append(number)
    numbers, fresh = [0] * len(tables), count(len(former))
    for at, table in sorted(enumerate(tables), key=lambda each: not each[1].is_literal):
        numbers[at] = held[table.content_id].pop() if held.get(table.content_id) else next(fresh)
    return numbers


def first_appearances(revisions: Iterable[ScannedRevision]) -> dict[int, Appearance]:
    """By source id, from revisions in order of time."""
    first: dict[int, Appearance] = {}
    for revision in revisions:
        for place in revision.places:
            if place.source_id not in first:
                first[place.source_id] = Appearance(revision.moment, place)
    return first


def restored_revisions(checksums: Iterable[tuple[int, int, int]]) -> dict[int, Moment]:
    """Each `Snapshot.restores` by revision id, from (timestamp, id, checksum) in order of time."""
    latest: dict[int, tuple[int, int]] = {}
    restores, previous = {}, None
    for timestamp, revision_id, checksum in checksums:
        if checksum != previous and checksum in latest:
            restores[revision_id] = Moment(*latest[checksum])
        latest[checksum], previous = (timestamp, revision_id), checksum
    return restores
