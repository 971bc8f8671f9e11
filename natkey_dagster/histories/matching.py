"""Tables matched across the revisions of a page.

Section 3.1 of Bornemann et al. (2020) asks only for a bag-of-words match. The thresholds here are
the defaults of that group's later matcher, with three departures: identical texts are paired
before any bag is built, tables still on the page are tried before removed ones, and a table that
is rewritten under the same header and section keeps its history. Most edits change tables in place,
each under a header of its own, and need no bags at all.

A decision uses only earlier revisions, so appending revisions never changes an id.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from natkey_dagster.histories.bags import Bag, Vocabulary
from natkey_dagster.histories.comparison import Round, pair_similar
from natkey_dagster.histories.extraction import Content, Snapshot
from natkey_dagster.histories.history import History, Version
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

    def resolve(self, table_id: str) -> History:
        """The history that now holds the table for which `table_id` was once made."""
        revision_id, position = origin_of(table_id)
        return self.revisions[revision_id][1][position][0]


def origin_of(table_id: str) -> tuple[int, int]:
    """The revision for which an id was made, and the table's position there."""
    _, revision_id, position = table_id.rsplit("-", 2)
    return int(revision_id), int(position)


def match_page(
    wiki: str,
    page_id: int,
    title: str,
    snapshots: Iterable[Snapshot],
    contents: Mapping[int, Content],
) -> PageHistories:
    """The histories of a page's tables, from its revisions in any order."""
    visible = {each.moment: each for each in snapshots if each.checksum is not None}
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
        vocabulary = Vocabulary()
        self._bag: Callable[[int], Bag] = lru_cache(maxsize=1024)(
            lambda content_id: vocabulary.bag(contents[content_id].table)
        )
        self._live: list[Track] = []
        self._removed: dict[Track, None] = {}
        self._holders: dict[int, dict[Track, None]] = {}
        """For each content id, the tracks that ever had it."""
        self._layout: list[tuple[int, str]] = []
        self._lineup: Lineup = {}

    def step(self, snapshot: Snapshot) -> Lineup:
        layout = [(each.content_id, each.section) for each in snapshot.placements]
        if layout == self._layout:
            return self._lineup
        # A rejected table has a position but no content. What stood there is taken to stand on.
        new = {at: content for at, (content, _) in enumerate(layout) if content in self._contents}
        matched = self._match(new, layout) if self.histories else {}
        kept, unread = set(matched.values()), []
        for track in self._live:
            if track in kept:
                continue
            if track.position < len(layout) and track.position not in new:
                unread.append(track)
            else:
                track.close(snapshot.moment)
                self._removed[track] = None
        self._live = [matched.get(at) or self._start(snapshot, at) for at in new]
        for track, (at, content_id) in zip(self._live, new.items(), strict=True):
            track.position = at
            track.advance(
                snapshot.moment, snapshot.placements[at], self._contents[content_id].table
            )
            self._removed.pop(track, None)
            self._holders.setdefault(content_id, {})[track] = None
        self._layout = layout
        self._lineup = {track.position: (track.history, track.last) for track in self._live}
        self._live = sorted(self._live + unread, key=lambda track: track.position)
        return self._lineup

    def _start(self, snapshot: Snapshot, position: int) -> Track:
        table_id = f"{self._id_prefix}-{snapshot.moment.revision_id}-{position}"
        self.histories.append(History(table_id, page_id=self._page_id))
        return Track(self.histories[-1], self._title)

    def _match(self, new: dict[int, int], layout: list[tuple[int, str]]) -> dict[int, Track]:
        """The track that each position continues. `new` maps positions to content ids."""
        matched = self._unchanged(new)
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
        return matched | self._in_place(new, layout, matched)

    def _in_place(
        self, new: dict[int, int], layout: list[tuple[int, str]], matched: dict[int, Track]
    ) -> dict[int, Track]:
        """Unmatched tables that have the position, section and header of an unmatched one."""
        taken = set(matched.values())
        return {
            at: track
            for track in self._live
            if track not in taken
            and (at := track.position) in new
            and at not in matched
            and track.last.table.section == layout[at][1]
            and track.column_names == tuple(self._contents[new[at]].table.column_names)
        }

    def _unchanged(self, new: dict[int, int]) -> dict[int, Track]:
        """Identical texts: first in place from both ends of the page, then moved, then restored."""
        matched: dict[int, Track] = {}
        taken: set[Track] = set()
        for direction in (1, -1):
            for at, track in zip(list(new)[::direction], self._live[::direction], strict=False):
                if at in matched or track in taken or track.recent[0] != new[at]:
                    break
                matched[at] = track
                taken.add(track)
        waiting = {at: new[at] for at in new if at not in matched and new[at] in self._holders}
        tests: tuple[Callable[[Track, int], bool], ...] = (
            lambda track, content_id: track.history.exists and track.recent[0] == content_id,
            lambda track, content_id: track.history.exists,
            lambda track, content_id: True,
        )
        for fits in tests:
            queues = {content: iter(self._holders[content]) for content in waiting.values()}
            for at, content_id in waiting.items():
                for track in () if at in matched else queues[content_id]:
                    if track not in taken and fits(track, content_id):
                        matched[at] = track
                        taken.add(track)
                        break
        return matched
