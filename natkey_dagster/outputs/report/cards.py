"""What the report shows of one table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from natkey_dagster.histories.changes import Edit, edits_of
from natkey_dagster.histories.history import Version
from natkey_dagster.histories.rows import entities_of
from natkey_dagster.keys.prediction import Key
from natkey_dagster.outputs.report.deltas import delta_of, in_pieces
from natkey_dagster.outputs.report.pieces import write_piece
from natkey_dagster.outputs.report.states import (
    State,
    certainty_text,
    column_names,
    key_label,
    state_of,
)
from natkey_dagster.outputs.report.steps import Step, step_to_show, steps_of
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.reading import Record


class Family(NamedTuple):
    """Tables of the same sort."""

    id: str
    name: str
    tables: int
    """How many of them the report has."""


class Reasons(NamedTuple):
    sentences: Sequence[str] = ()
    runners_up: Sequence[Key] = ()


@dataclass
class Card(Standing):
    now: int
    """The time of the wiki's newest revision."""
    joins: Sequence[Record] = ()
    family: Family | None = None
    reasons: Reasons = field(default_factory=Reasons)

    @property
    def version(self) -> Version:
        """The one that the card opens with."""
        return self.keyed.history.versions[self.steps[self.shown].position]

    @property
    def versions(self) -> int:
        return len(self.keyed.history.versions)

    @cached_property
    def edits(self) -> list[Edit]:
        """Without the changes that only a change of reader made."""
        edits = edits_of(self.keyed.history, self._keys)
        for edit in edits:
            edit.changes = [change for change in edit.changes if change.kind != "row_reread"]
        return edits

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(self.keyed.history, self.edits)

    @cached_property
    def shown(self) -> int:
        return step_to_show(self.steps)

    @property
    def has_reverts(self) -> bool:
        return any(step.kind in ("reverted", "revert") for step in self.steps)

    @property
    def removed(self) -> int | None:
        """When the table left the page, if it did."""
        later = self.steps[self.shown + 1 :]
        lasting = (step.time for step in later if step.is_removal and step.kind != "reverted")
        return next(lasting, later[-1].time) if later else None

    @cached_property
    def names(self) -> list[str]:
        return [name or f"column {at}" for at, name in enumerate(column_names(self.table))]

    @property
    def key_name(self) -> str:
        return " + ".join(self.names[column] for column in self.key)

    @property
    def key_label(self) -> str:
        return key_label(self.table, self.prediction)

    @property
    def certainty(self) -> str:
        return certainty_text(self.prediction)

    def write_history(self, folder: Path) -> Record:
        """Write its pieces, and return what card.js starts from."""
        starts = [0]
        if self.steps[1:]:
            for number, piece in enumerate(in_pieces((s, self._state(s)) for s in self.steps)):
                write_piece(folder, f"{self.id}-{number}", piece)
                starts.append(starts[-1] + len(piece))
        shown = self.steps[self.shown]
        return {
            "steps": list(map(self._outline, self.steps)),
            "shown": self.shown,
            "opening": [delta_of(shown, self._state(shown))],
            "starts": starts[:-1],
            "end": self._end,
        }

    @property
    def _end(self) -> int:
        """Where its timeline ends. Years without an edit would crowd all edits at its start."""
        first, last = self.steps[0].time, self.steps[-1].time
        return min(last + (last - first) // 10, max(self.now, last))

    def _outline(self, step: Step) -> tuple[int, int, int | None, str]:
        rows = len(self.keyed.history.versions[step.position].table.rows)
        return step.time, step.revision_id, None if step.is_removal else rows, step.kind

    def _state(self, step: Step) -> State:
        """Numbers serve the plots, which a single version has no use for."""
        version = self.keyed.history.versions[step.position]
        language = self.keyed.language if self.versions > 1 else None
        prediction = self.keyed.keys[version.schema]
        return state_of(version, self._entities[step.position], prediction, language)

    @cached_property
    def _entities(self) -> list[list[int | None]]:
        return entities_of(self.keyed.history, self._keys)

    @property
    def _keys(self) -> dict[int, list[int]]:
        keys = self.keyed.keys.items()
        return {schema: found["key_columns"] for schema, found in keys if found["key_columns"]}
