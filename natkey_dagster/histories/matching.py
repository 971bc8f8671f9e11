"""Tables matched across the revisions of a page.

Section 3.1 of Bornemann et al. (2020) asks only for a bag-of-words match. The thresholds here are
the defaults of that group's later matcher, with five departures: identical texts are paired before
any bag is built, the others are taken best first, tables still on the page are tried before removed
ones, and a table keeps its history if it is rewritten under the same header and section, or around
the same key values. Most edits change tables in place, each under a header of its own, and need no
bags at all.

A decision uses only earlier revisions, so appending revisions never changes an id.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from natkey_dagster.histories.bags import Bag, Vocabulary
from natkey_dagster.histories.comparison import Round, pair_identical, pair_similar, pair_translated
from natkey_dagster.histories.extraction import Content, Placement, Snapshot
from natkey_dagster.histories.history import History, Version
from natkey_dagster.histories.sources import Moment
from natkey_dagster.histories.track import Track

REMOVED_TABLES_COMPARED = 50
"""The most recently removed. An unedited table is recognised however long ago it went."""

ROUNDS = (
    Round(0.99, within_positions=2),
    Round(0.6),
    Round(0.6, with_removed=True),
    Round(0.4, with_removed=True, relaxed=True),
)

Lineup = dict[int, tuple[History, Version]]
"""The tables of one revision, by their position on the page."""


@dataclass(slots=True)
class PageHistories:
    page_id: int
    title: str
    histories: list[History]
    revisions: dict[int, tuple[Snapshot, Lineup]]
    """By revision id, oldest first. Revisions whose text is hidden are left out."""

    def find(self, revision_id: int, line: int) -> tuple[History, Version] | None:
        """The table that opens on a line of a revision."""
        if revision_id not in self.revisions:
            return None
        snapshot, lineup = self.revisions[revision_id]
        return next((lineup[at] for at in lineup if snapshot.placements[at].line == line), None)

    def resolve(self, table_id: str, created: int) -> History | None:
        """The history that now holds the table for which `table_id` was made at that time."""
        _, revision_id, number = table_id.rsplit("-", 2)
        moment = Moment(created, int(revision_id))
        until_then = [each for each in self.revisions.values() if each[0].moment <= moment]
        for snapshot, lineup in until_then[-1:]:
            for at, (history, _) in lineup.items():
                if snapshot.placements[at].number == int(number):
                    return history
        return None


def match_page(
    wiki: str,
    page_id: int,
    title: str,
    snapshots: Iterable[Snapshot],
    contents: Mapping[int, Content],
) -> PageHistories:
    """The histories of a page's tables, from its revisions in any order."""
    visible = {each.moment: each for each in snapshots}
    matcher = _Matcher(f"{wiki}-{page_id}", page_id, title, contents)
    revisions = {
        moment.revision_id: (snapshot, matcher.step(snapshot))
        for moment, snapshot in sorted(visible.items())
    }
    return PageHistories(page_id, title, matcher.histories, revisions)


class _Matcher:
    def __init__(
        self, id_prefix: str, page_id: int, title: str, contents: Mapping[int, Content]
    ) -> None:
        self.histories: list[History] = []
        self._id_prefix, self._page_id, self._title = id_prefix, page_id, title
        self._contents = contents
        self._live: list[Track] = []
        self._removed: dict[Track, None] = {}
        self._holders: dict[int, dict[Track, None]] = {}
        """For each content id, the tracks that ever had it."""
        self._placements: tuple[Placement, ...] = ()
        self._lineup: Lineup = {}

    @cached_property
    def _bag(self) -> Callable[[int], Bag]:
        vocabulary, contents = Vocabulary(), self._contents
        return lru_cache(1024)(lambda content_id: vocabulary.bag(contents[content_id].table))

    def step(self, snapshot: Snapshot) -> Lineup:
        if snapshot.placements != self._placements:
            if not self._edit_in_place(snapshot):
                self._rearrange(snapshot)
            self._placements = snapshot.placements
        return self._lineup

    def _edit_in_place(self, snapshot: Snapshot) -> bool:
        """Follow the commonest edit at the cost of the tables that it changed, if this is one."""
        old, new = self._placements, snapshot.placements
        if not len(old) == len(new) == len(self._lineup):
            return False
        edited = {
            at: self._live[at]
            for at, (was, now) in enumerate(zip(old, new, strict=True))
            if was.content_id != now.content_id or was.section != now.section
        }
        if len({track.column_names for track in edited.values()}) < len(edited) or not all(
            self._fits(track, new[at]) and track in self._holders.get(new[at].content_id, [track])
            for at, track in edited.items()
        ):
            return False
        self._lineup = self._lineup | {
            at: self._advance(track, snapshot, at) for at, track in edited.items()
        }
        return True

    def _rearrange(self, snapshot: Snapshot) -> None:
        layout = snapshot.placements
        # A rejected table has a position but no content. What stood there is taken to stand on.
        new = {at: content for at, (content, *_) in enumerate(layout) if content in self._contents}
        matched = self._match(new, layout) if self.histories else {}
        kept, unread = set(matched.values()), []
        for track in self._live:
            if track in kept:
                continue
            if track.position < len(layout) and track.position not in new:
                unread.append(track)
            else:
                track.remove(snapshot)
                self._removed[track] = None
        self._live = [matched.get(at) or self._start(snapshot, at) for at in new]
        self._lineup = {
            at: self._advance(track, snapshot, at)
            for track, at in zip(self._live, new, strict=True)
        }
        self._live = sorted(self._live + unread, key=lambda track: track.position)

    def _advance(self, track: Track, snapshot: Snapshot, at: int) -> tuple[History, Version]:
        placement = snapshot.placements[at]
        track.position = at
        track.advance(snapshot, placement, self._contents[placement.content_id])
        self._removed.pop(track, None)
        self._holders.setdefault(placement.content_id, {})[track] = None
        return track.history, track.last

    def _start(self, snapshot: Snapshot, position: int) -> Track:
        number = snapshot.placements[position].number
        table_id = f"{self._id_prefix}-{snapshot.moment.revision_id}-{number}"
        self.histories.append(History(table_id, page_id=self._page_id))
        return Track(self.histories[-1], self._title)

    def _match(self, new: dict[int, int], layout: Sequence[Placement]) -> dict[int, Track]:
        """The track that each position continues. `new` maps positions to content ids."""
        matched = pair_identical(self._live, new, self._holders)
        in_place = self._in_place(new, layout, matched)
        headers = {track.column_names for track in in_place.values()}
        if len(new) == len(self._live) == len(matched) + len(headers):
            return matched | in_place
        for round_ in ROUNDS:
            taken = set(matched.values())
            old = [track for track in self._live if track not in taken]
            if round_.with_removed:
                removed = [track for track in self._removed if track not in taken]
                old += removed[-REMOVED_TABLES_COMPARED:]
            waiting = {at: content_id for at, content_id in new.items() if at not in matched}
            if old and waiting:
                matched |= pair_similar(old, waiting, self._bag, round_)
        matched |= self._in_place(new, layout, matched)
        taken = set(matched.values())
        old = [track for track in self._live if track not in taken]
        tables = {at: self._contents[new[at]].table for at in new if at not in matched}
        return matched | pair_translated(old, tables) if old and tables else matched

    def _in_place(
        self, new: dict[int, int], layout: Sequence[Placement], matched: dict[int, Track]
    ) -> dict[int, Track]:
        """Unmatched tables that have the position, section and header of an unmatched one."""
        taken = set(matched.values())
        return {
            at: track
            for track in self._live
            if track not in taken
            and (at := track.position) in new
            and at not in matched
            and self._fits(track, layout[at])
        }

    def _fits(self, track: Track, placement: Placement) -> bool:
        content = self._contents.get(placement.content_id)
        return (
            content is not None
            and track.last.table.section == placement.section
            and track.column_names == track.names_in(content.table)
        )
