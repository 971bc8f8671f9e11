import pytest
from hypothesis import given
from hypothesis import strategies as st

from natkey_dagster.histories.changes import edits_from, edits_of, has_log
from natkey_dagster.histories.dump import read_histories
from natkey_dagster.histories.rows import follow_rows
from natkey_dagster.tables.table import Markup
from tests.histories.logs import AWAY, assert_replays, edits, history_of, state, told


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


def test_a_history_without_any_key_has_a_log():
    log = edits_of(history_of("Mere 1,Tarn 2", "Mere 1,Tarn 3"), {})
    assert told(log[1]) == [("cell_changed", "Depth", "2", "3")]


def test_a_table_that_stops_being_data_keeps_its_log():
    history = history_of("Mere 1", "Mere 2")
    history.versions[-1].table.kind = "layout"
    assert has_log(history)
    history.versions[0].table.kind = "infobox"
    assert not has_log(history)


def across_readers(history):
    history.versions[0].reader = 0
    assert_replays(history, edits_from(follow_rows(history, {0: [0]})))
    return [told(edit) for edit in edits_of(history, {0: [0]})[1:]]


def test_what_another_reader_makes_of_a_template_is_no_edit():
    history = history_of("{{mere}} 1000,Tarn {{two}},{{pool}} _", "Mere 5000,Tarn 2,Lough 3")
    call = Markup(templates=1)
    history.versions[0].table.markup = [[call, None], [None, call], [call, None]]
    assert across_readers(history) == [
        [("row_added", ("Lough",)), ("cell_changed", ("Mere",), "Depth", "1000", "5000")]
    ]


@pytest.mark.parametrize(
    "now",
    [state("Mere 1 salt,Tarn 3 _", (0, 1, 2)), state("Mere 1,Tarn 3", names=["Name", "Depth"])],
)
def test_nor_are_the_columns_and_headers_that_it_finds(now):
    log = across_readers(history_of("Mere 1,Tarn 2", now))
    assert log == [[("cell_changed", ("Tarn",), "Depth", "2", "3")]]


def test_a_restored_table_has_its_old_entities():
    created, removed, restored = edits("Mere 1,Tarn 2", AWAY, "Tarn 2,Mere 1")
    assert [change.kind for change in removed.changes] == ["row_removed"] * 2
    assert {c.key_value: c.entity for c in restored.changes} == {
        c.key_value: c.entity for c in created.changes
    }
    assert (created.reverted_by, removed.reverted_by, restored.is_revert) == (None, 3, True)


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
        if data.draw(st.booleans())
    }
    assert_replays(history, edits_of(history, {each: sorted(key) for each, key in keys.items()}))


@pytest.mark.parametrize("name", ["akwiki-history.xml.xz", "enwiki-oblast-history.xml.xz"])
def test_replay_rebuilds_real_histories(shared, name):
    pages = read_histories(shared / "data/dumps/history" / name)
    histories = [history for page in pages for history in page.histories]
    assert max(len(history.versions) for history in histories) > 5
    for history in histories:
        keys = {each.schema: [0] for each in history.versions if each.table.width}
        assert_replays(history, edits_of(history, keys))
