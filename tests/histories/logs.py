"""Short ways to write a table's history and to read its log."""

from natkey_dagster.histories.changes import edits_of, replay
from natkey_dagster.histories.history import History, Version
from natkey_dagster.tables.table import Table

NAMES = ["Lake", "Depth", "Water", "Fish"]
AWAY = None


def state(text, columns=(0, 1), names=None, totals=()):
    """Rows are separated by commas and cells by spaces; _ is an empty cell."""
    rows = [[cell.strip("_") for cell in row.split()] for row in text.split(",") if row]
    header = [names or [NAMES[column] for column in columns]]
    return Table(rows, header, total_rows=list(totals)), tuple(columns)


def history_of(*states):
    """State n is that of revision n, from 1."""
    history, schemas = History("lakes"), {}
    for revision_id, each in enumerate(states, 1):
        if history.versions and history.exists:
            history.versions[-1].end_revision_id = history.versions[-1].valid_to = revision_id
        if each is not AWAY:
            table, columns = state(each) if isinstance(each, str) else each
            schema = schemas.setdefault((columns, *table.column_names), len(schemas))
            history.versions.append(Version(table, columns, schema, 0, revision_id, revision_id))
    return history


def edits(*states):
    """With the column Lake as the key, wherever there is one."""
    history = history_of(*states)
    keyed = [version for version in history.versions if 0 in version.column_ids]
    return edits_of(history, {each.schema: [each.column_ids.index(0)] for each in keyed})


def told(edit):
    fields = ("kind", "key_value", "column_name", "old_value", "new_value")
    return [
        tuple(value for name in fields if (value := getattr(change, name)) is not None)
        for change in edit.changes
    ]


def assert_replays(history, log):
    rows, log = {}, list(log)
    standing = [edit for edit in log if not edit.is_revert and edit.reverted_by is None]
    for version in history.versions:
        while log and log[0].timestamp <= version.valid_from:
            replay(log.pop(0).changes, rows)
        assert all(cells.keys() == set(version.column_ids) for cells in rows.values())
        rebuilt = [[cells[column] for column in version.column_ids] for cells in rows.values()]
        assert sorted(rebuilt) == sorted(version.table.entity_rows)
    replay([change for edit in log for change in edit.changes], rows)
    assert history.exists or not rows
    assert replay(change for edit in standing for change in edit.changes) == rows
