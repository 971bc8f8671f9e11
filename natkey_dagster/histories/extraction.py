"""The tables in a page's revisions, with each distinct source read once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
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


class Snapshot(NamedTuple):
    """The tables of one revision, in page order."""

    moment: Moment
    checksum: int | None
    """Of the revision's text. None if that is rejected, which is not a blanked page."""
    placements: tuple[Placement, ...] = ()
    comment: str | None = ""
    """None if it is hidden or unknown."""
    restores: Moment | None = None
    """The latest earlier revision with the same text, unless that is the one just before."""


class Content(NamedTuple):
    """A parsed table, with the paragraphs around it where it first appeared."""

    first_seen: Moment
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
        try:
            reading = read_source(
                source, self.dialect, self.templates, title, first.moment.timestamp
            )
        except LimitError as error:
            return Extraction((Made(source_id, 0),), Reading([]), str(error))
        made, visible = [], visible_text(self.dialect)
        for at, table in enumerate(reading.tables):
            made.append(
                Made(fingerprint(f"{source_id}/{at}") if at else source_id, table.line or 0)
            )
            if paragraphs and table.kind == "data":
                table.text_before = visible(paragraphs.get(first.place.before or 0, ""))
                table.text_after = visible(paragraphs.get(first.place.after or 0, ""))
        return Extraction(tuple(made), reading)

    def snapshots(
        self,
        revisions: Iterable[ScannedRevision],
        made: Mapping[int, Sequence[Made]],
        restores: Mapping[int, Moment],
    ) -> Iterator[Snapshot]:
        """`made` has the tables of each source, and `restores` is by revision id."""
        visible = visible_text(self.dialect)
        places: tuple[SourcePlace, ...] = ()
        placements: tuple[Placement, ...] = ()
        for each in revisions:
            if each.places is not places:
                places, placements = each.places, _placements(each.places, made, visible)
            yield Snapshot(
                each.moment, each.checksum, placements, each.comment, restores.get(each.revision_id)
            )


def _placements(
    places: Iterable[SourcePlace], made: Mapping[int, Sequence[Made]], visible: Callable[[str], str]
) -> tuple[Placement, ...]:
    """Format 1 stored headings as they are rendered."""
    return tuple(
        [
            Placement(content_id, line + above, heading if before is None else visible(heading))
            for source_id, line, heading, before, _ in places
            for content_id, above in made[source_id]
        ]
    )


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
