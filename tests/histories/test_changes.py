import pytest
from hypothesis import given
from hypothesis import strategies as st

from natkey_dagster.histories.changes import REVERT_RADIUS, edits_of, replay
from natkey_dagster.histories.dump import read_histories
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


def marks(*states):
    return [
        (e.revision_id, e.reverted_by or ("revert" if e.is_revert else None))
        for e in edits(*states)
    ]


def assert_replays(history, log):
    rows, log = {}, list(log)
    for version in history.versions:
        while log and log[0].timestamp <= version.valid_from:
            replay(log.pop(0).changes, rows)
        assert all(cells.keys() == set(version.column_ids) for cells in rows.values())
        rebuilt = [[cells[column] for column in version.column_ids] for cells in rows.values()]
        assert sorted(rebuilt) == sorted(version.table.entity_rows)
    replay([change for edit in log for change in edit.changes], rows)
    assert history.exists or not rows


def test_rows_come_go_and_change():
    first, second = edits("Mere 1,Tarn 2", "Tarn 3,Pool 4")
    assert told(first) == [("row_added", ("Mere",)), ("row_added", ("Tarn",))]
    assert told(second) == [
        ("row_removed", ("Mere",)),
        ("row_added", ("Pool",)),
        ("cell_changed", ("Tarn",), "Depth", "2", "3"),
    ]
    assert second.changes[0].cells == ["Mere", "1"]
    assert (second.revision_id, second.timestamp) == (2, 2)


def test_sorting_and_moving_columns_change_nothing():
    assert len(edits("Mere 1,Tarn 2", "Tarn 2,Mere 1", state("1 Mere,2 Tarn", (1, 0)))) == 1


def test_a_cell_is_followed_through_a_sort_and_a_move_at_once():
    log = edits("Mere 1,Tarn 2", state("5 Tarn,1 Mere", (1, 0)))
    assert told(log[1]) == [("cell_changed", ("Tarn",), "Depth", "2", "5")]


def test_columns_come_go_and_are_renamed():
    log = edits("Mere 1,Tarn 2", state("Mere salt,Tarn _", (0, 2), ["Name", "Water"]))
    assert told(log[1]) == [
        ("column_removed", "Depth"),
        ("column_renamed", "Name", "Lake", "Name"),
        ("column_added", "Water"),
        ("cell_changed", ("Mere",), "Water", "salt"),
    ]


def test_rows_are_followed_when_a_new_column_becomes_the_key():
    history = history_of("Mere 1,Tarn 2", state("pike Tarn 3,carp Mere 1", (3, 0, 1)))
    log = edits_of(history, {0: [0], 1: [0]})
    assert {change.kind for change in log[1].changes} == {"column_added", "cell_changed"}
    assert ("cell_changed", ("pike",), "Depth", "2", "3") in told(log[1])


def test_rows_with_one_key_value_are_not_mixed_up():
    log = edits("Mere 1,Mere 2,_ 3,_ 4", "_ 4,Mere 2,Mere 7,_ 3")
    assert told(log[1]) == [("cell_changed", ("Mere",), "Depth", "1", "7")]


def test_totals_stay_out():
    log = edits(state("Mere 1,Total 1", totals=[1]), state("Mere 2,Total 2", totals=[1]))
    assert [told(edit)[0][1] for edit in log for _ in edit.changes] == [("Mere",)] * 2


def test_a_history_without_any_key_has_no_log():
    assert edits_of(history_of("Mere 1", "Mere 2"), {}) == []


def test_a_restored_table_has_its_old_entities():
    created, removed, restored = edits("Mere 1,Tarn 2", AWAY, "Tarn 2,Mere 1")
    assert [change.kind for change in removed.changes] == ["row_removed"] * 2
    assert {c.key_value: c.entity for c in restored.changes} == {
        c.key_value: c.entity for c in created.changes
    }
    assert (created.reverted_by, removed.reverted_by, restored.is_revert) == (None, 3, True)


def test_a_revert_marks_every_edit_that_it_undoes():
    assert marks("Mere 1", "Mere 2", "Mere lol", "Lol 0", "Mere 2") == [
        (1, None),
        (2, None),
        (3, 5),
        (4, 5),
        (5, "revert"),
    ]


def test_an_undo_spares_the_good_edit_in_between():
    log = marks("Mere 1,Tarn 2", "Mere lol,Tarn 2", "Mere lol,Tarn 3", "Mere 1,Tarn 3")
    assert log == [(1, None), (2, 4), (3, None), (4, "revert")]


def test_repeated_vandalism_is_reverted_each_time():
    log = marks("Mere 1", "Mere lol", "Mere 1", "Mere lol", "Mere 1")
    assert log[1:] == [(2, 3), (3, "revert"), (4, 5), (5, "revert")]


@pytest.mark.parametrize("between", [REVERT_RADIUS, REVERT_RADIUS + 1])
def test_a_revert_reaches_only_so_far(between):
    log = edits("Mere 0", *(f"Mere {depth + 1}" for depth in range(between)), "Mere 0")
    assert log[-1].is_revert == (between == REVERT_RADIUS)


@st.composite
def states(draw):
    columns = draw(st.lists(st.integers(0, 3), min_size=1, unique=True))
    row = st.lists(st.sampled_from("ab_"), min_size=len(columns), max_size=len(columns))
    return state(",".join(map(" ".join, draw(st.lists(row, max_size=5)))), columns)


@given(states(), st.lists(states() | st.just(AWAY), max_size=6), st.data())
def test_replay_rebuilds_any_history_under_any_keys(first, later, data):
    history = history_of(first, *later)
    keys = {
        version.schema: data.draw(st.sets(st.integers(0, version.table.width - 1), min_size=1))
        for version in history.versions
        if version.schema == 0 or data.draw(st.booleans())
    }
    assert_replays(history, edits_of(history, {each: sorted(key) for each, key in keys.items()}))


@pytest.mark.parametrize("name", ["akwiki-history.xml.xz", "enwiki-oblast-history.xml.xz"])
def test_replay_rebuilds_real_histories(shared, name):
    pages = read_histories(shared / "data/dumps/history" / name)
    histories = [history for page in pages for history in page.histories]
    assert max(len(history.versions) for history in histories) > 5
    for history in histories:
        if keys := {each.schema: [0] for each in history.versions if each.table.width}:
            assert_replays(history, edits_of(history, keys))
