"""Which edits undo which.

A revert and the edits that it undoes cancel out, so a log without both still replays. In an edit
war either side could be called the reverts. Edits therefore claim the name in turn: rollbacks
first, then those whose comment speaks of reverting, then those whose result lasted longest.
"""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from natkey_dagster.histories.edits import REREAD, Change, Edit

REVERT_RADIUS = 15
"""How many edits a revert may reach back."""
ATTESTED_RADIUS = 500
"""The same where its comment or the page's checksum says that it is one."""
MAX_COMMENT = 500

# In every language, MediaWiki's own summaries link to the contributions of the one reverted.
_CONTRIBUTIONS = r"\[\[[^\[\]|/:]+:[^\[\]|/]+/([^\[\]|]+)\|\1\]\]"
_ROLLBACK = re.compile(
    rf"^\D*?{_CONTRIBUTIONS}|roll(ed)? ?back"
    r"|revert(ed|ing)\W* (\d+ |good faith |possible )?(edits?|vandalism) by",
    re.IGNORECASE,
)
_REVERT = re.compile(
    rf"{_CONTRIBUTIONS}|\b(rv[vt]?\b|r[eé]vert|und(o\b|id|oing)|restor|vandal"
    r"|rückgängig|zurückgesetzt|annul|révoc|de(shech|sfeit)|ongedaan|wycofan|откат|отмен)",
    re.IGNORECASE,
)
_SECTION = re.compile(r"/\*.*?\*/")


class Transition(NamedTuple):
    """An edit between two states of a table. Equal states compare equal, and None is no table."""

    edit: Edit
    before: Hashable
    after: Hashable
    restores: int | None
    """The time of the earlier revision that had the same text as this one."""


def comment_rank(comment: str | None) -> int:
    """2 for a rollback, 1 for other talk of reverting, else 0."""
    text = _SECTION.sub("", (comment or "")[:MAX_COMMENT])
    return 2 if _ROLLBACK.search(text) else int(bool(_REVERT.search(text)))


def mark_reverts(log: Sequence[Transition]) -> None:
    if len(log) > 1:
        _Marker(log).mark()


class _Marker:
    def __init__(self, log: Sequence[Transition]) -> None:
        self._log, self._edits = log, [each.edit for each in log]
        self._first_undone: dict[int, int] = {}
        """By revision, where the edits that each revert undid begin."""

    def mark(self) -> None:
        seen, returns = set(), []
        for at, each in enumerate(self._log):
            seen.add(each.before)
            if each.after in seen:
                returns.append(at)
        ranks = {at: comment_rank(self._edits[at].comment) for at in returns}
        lasted = self._lasted() if returns else []
        for at in sorted(returns, key=lambda at: (ranks[at], lasted[at], at), reverse=True):
            self._claim_return(at, ranks[at] > 0, lasted[at])
        self._claim_undos()

    def _lasted(self) -> list[float]:
        """For each edit, the longest that its result stood at a stretch, then or later."""
        longest: dict[Hashable, float] = {}
        lasted, end = [], math.inf
        for edit, _, after, _ in reversed(self._log):
            longest[after] = max(longest.get(after, 0), end - edit.timestamp)
            lasted.append(longest[after])
            end = edit.timestamp
        return lasted[::-1]

    def _claim_return(self, at: int, is_commented: bool, lasted: float) -> None:
        """Make an edit the revert of those since the table was last as it leaves it."""
        edit, _, after, restores = self._log[at]
        undone: list[Edit] = []
        for earlier in self._standing_before(at):
            other = self._edits[earlier]
            is_attested = is_commented or (restores is not None and other.timestamp >= restores)
            if len(undone) >= REVERT_RADIUS and not is_attested:
                return
            undone.append(other)
            if self._log[earlier].before == after:
                break
        else:
            return
        # Blanking a page restores every earlier blanking, and is rarely meant to.
        is_brief = len(undone) <= REVERT_RADIUS and edit.timestamp - other.timestamp <= lasted
        if after is None and not (is_commented or (is_attested and is_brief)):
            return
        self._first_undone[edit.revision_id] = earlier
        _mark(edit, undone)

    def _standing_before(self, at: int) -> Iterator[int]:
        """Going back, the edits that had not cancelled out and that share this one's fate."""
        fate = self._edits[at].reverted_by
        first = max(0 if fate is None else self._first_undone[fate], at - ATTESTED_RADIUS)
        while (at := at - 1) >= first:
            edit = self._edits[at]
            if edit.is_revert:
                at = self._first_undone[edit.revision_id]
            else:
                yield at

    def _claim_undos(self) -> None:
        """Find the edits that take back exactly one earlier edit, and spare those in between."""
        standing = [edit for edit in self._edits[1:] if _stands(edit)]
        seen, undos = set(), []
        for at, edit in enumerate(standing):
            # An undo has as many changes, to the same rows.
            shape = len(edit.changes), sum([change.entity or 0 for change in edit.changes])
            if shape in seen:
                undos.append(at)
            seen.add(shape)
        for at in sorted(undos, key=lambda at: (comment_rank(standing[at].comment), at))[::-1]:
            if _stands(standing[at]):
                _claim_undo(standing[at], standing[max(0, at - REVERT_RADIUS) : at])


def _claim_undo(edit: Edit, earlier: list[Edit]) -> None:
    for at, other in reversed(list(enumerate(earlier))):
        if _stands(other) and _are_opposite(other.changes, edit.changes):
            if not any(_interfere(between, edit) for between in earlier[at + 1 :]):
                _mark(edit, [other])
            return


def _are_opposite(first: list[Change], second: list[Change]) -> bool:
    if len(first) != len(second):
        return False
    steps = set(map(_step, first))
    return all((what, new, old) in steps for what, old, new in map(_step, second))


def _interfere(first: Edit, second: Edit) -> bool:
    """Whether they touch the same cell, be it as part of a row or a column."""
    cells = {(change.entity, change.column_id) for change in first.changes}
    entities, columns = map(set, zip(*cells, strict=True))
    for change in second.changes:
        entity, column = change.entity, change.column_id
        if entity is None:
            if column in columns or None in columns:
                return True
        elif column is None:
            if entity in entities or None in entities:
                return True
        elif not cells.isdisjoint([(entity, column), (entity, None), (None, column)]):
            return True
    return False


def _step(change: Change) -> tuple[Hashable, Hashable, Hashable]:
    """What changed, from what and to what. None stands for not being there."""
    what = (change.entity, change.column_id)
    if change.kind == REREAD:
        return what, "as read before", "as read now"
    if change.kind in ("cell_changed", "column_renamed"):
        return what, change.old_value, change.new_value
    content = frozenset(zip(change.column_ids or (), change.cells or (), strict=True))
    return (what, None, content) if change.kind.endswith("added") else (what, content, None)


def _stands(edit: Edit) -> bool:
    return not edit.is_revert and edit.reverted_by is None


def _mark(revert: Edit, undone: list[Edit]) -> None:
    revert.is_revert, revert.reverted_by = True, None
    for edit in undone:
        edit.reverted_by = revert.revision_id
