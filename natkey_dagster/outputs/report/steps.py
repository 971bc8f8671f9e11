"""A history as the steps that a reader moves through: its versions and its removals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from natkey_dagster.histories.changes import Edit
from natkey_dagster.histories.history import History, Version


class Step(NamedTuple):
    revision_id: int
    time: int
    position: int
    """In the history, of the version that this step made or removed."""
    is_removal: bool
    comment: str | None
    kind: str = "edit"
    """edit, schema (it brought other columns or headers), reverted or revert."""
    reverted_by: int | None = None
    edited: list[int] | None = None
    """If another reader read the version before, the rows that differ by more than that."""


def steps_of(history: History, edits: Sequence[Edit]) -> list[Step]:
    """Oldest first."""
    logged = {edit.revision_id: edit for edit in edits}
    steps: list[Step] = []
    schema, reader, reverted_by = history.versions[0].schema, history.versions[0].reader, None
    for step, version in _unmarked_steps(history):
        edit = logged.get(step.revision_id)
        if version.reader != reader:
            schema, reader = version.schema, version.reader
            entities = {change.entity for change in edit.changes} if edit else set()
            step = step._replace(edited=sorted(each for each in entities if each is not None))
        # The log lacks an edit that changed no text. It goes the way of the edit before it.
        if edit or reverted_by == step.revision_id:
            reverted_by = edit.reverted_by if edit else None
        if reverted_by:
            kind = "reverted"
        elif edit and edit.is_revert:
            kind = "revert"
        else:
            kind, schema = "edit" if version.schema == schema else "schema", version.schema
        steps.append(step._replace(kind=kind, reverted_by=reverted_by))
    return steps


def _unmarked_steps(history: History) -> Iterator[tuple[Step, Version]]:
    successors = [*(version.revision_id for version in history.versions[1:]), None]
    for at, (version, successor) in enumerate(zip(history.versions, successors, strict=True)):
        yield Step(version.revision_id, version.valid_from, at, False, version.comment), version
        if version.end_revision_id not in (None, successor):
            end = version.end_revision_id or 0, version.valid_to or 0
            yield Step(*end, at, True, version.end_comment), version


def step_to_show(steps: Sequence[Step]) -> int:
    """The table as it stands, or if it was removed, its last version that was not reverted."""
    if not steps[-1].is_removal:
        return len(steps) - 1
    versions = [at for at, step in enumerate(steps) if not step.is_removal]
    return max(versions, key=lambda at: (steps[at].kind != "reverted", at))
