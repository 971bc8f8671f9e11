import pytest
from hypothesis import given
from hypothesis import strategies as st

from natkey_dagster.histories.changes import edits_of
from natkey_dagster.histories.reverts import REVERT_RADIUS, comment_rank
from tests.histories.logs import AWAY, assert_replays, edits, history_of, state

ROLLBACK = "Reverted edits by [[Special:Contributions/Imp|Imp]] to last version by Ida"


def marked(log):
    return [(e.revision_id, e.reverted_by or ("revert" if e.is_revert else None)) for e in log]


def marks(*states, **attributes):
    """`attributes` sets fields of versions, each as {revision: value}."""
    history = history_of(*states)
    for name, values in attributes.items():
        for version in history.versions:
            if version.revision_id in values:
                setattr(version, name, values[version.revision_id])
    log = edits_of(history, {0: [0]})
    assert_replays(history, log)
    return marked(log)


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


@pytest.mark.parametrize("proof", [{"comment": {22: "rvv"}}, {"restores": {22: 1}}])
def test_a_comment_or_a_checksum_lets_it_reach_further(proof):
    log = marks("Mere 0", *(f"Mere {depth}" for depth in range(1, 21)), "Mere 0", **proof)
    assert log[1:] == [*((revision, 22) for revision in range(2, 22)), (22, "revert")]


def test_in_an_edit_war_the_edits_that_did_not_last_are_reverted():
    log = marks("Mere 1", "Mere 2", "Mere 1", "Mere 2", "Mere 1", "Mere 2")
    assert log[1:] == [(2, None), (3, 4), (4, "revert"), (5, 6), (6, "revert")]


def test_a_brief_return_to_vandalism_reverts_nothing():
    year = 365 * 86400
    times = {4: year, 5: year + 60}
    log = marks("Mere 1", "Mere lol", "Mere 1", "Mere lol", "Mere 3", valid_from=times)
    assert log[1:] == [(2, 3), (3, "revert"), (4, None), (5, None)]


def test_a_rollback_is_a_revert_even_if_the_vandal_has_the_last_word():
    log = marks("Mere 1", "Mere lol", "Mere 1", "Mere lol", comment={3: ROLLBACK, 4: "undo"})
    assert log[1:] == [(2, 3), (3, "revert"), (4, None)]


def test_a_revert_inside_reverted_edits_is_not_reverted():
    log = marks("Mere 1", "Mere 2", "Mere lol", "Mere 2", "Mere 1")
    assert log[1:] == [(2, 5), (3, 4), (4, "revert"), (5, "revert")]


def test_a_table_that_a_rollback_removes_was_reverted():
    assert marks("Mere 1", AWAY, end_comment={1: ROLLBACK}) == [(1, 2), (2, "revert")]
    assert marks("Mere 1", AWAY) == [(1, None), (2, None)]


def test_an_undo_is_no_revert_if_an_edit_in_between_built_on_what_it_undoes():
    log = marks("Mere 1", "Mere 1,Tarn 2", "Mere 1,Tarn 3", "Mere 4,Tarn 2", "Mere 4")
    assert not any(mark for _, mark in log)


@pytest.mark.parametrize(
    ("comment", "rank"),
    [
        (ROLLBACK, 2),
        ("Änderungen von [[Spezial:Beiträge/192.0.2.7|192.0.2.7]] entfernt", 2),
        ("Undid revision 12 by [[Special:Contributions/Imp|Imp]]", 1),
        ("rv, see talk", 1),
        ("/* Restoration */ typo", 0),
        ("curved", 0),
        (None, 0),
    ],
)
def test_comments_are_ranked_in_any_language(comment, rank):
    assert comment_rank(comment) == rank


STATES = [
    AWAY,
    *(f"Mere {a},Tarn {b}{c}" for a in "12" for b in "12" for c in ("", ",Pool 1")),
    *(state(text, (0, 1, 2)) for text in ("Mere 1 _,Tarn 1 _", "Mere 1 salt,Tarn 2 _")),
]


@given(st.lists(st.sampled_from(STATES), max_size=14), st.data())
def test_the_log_without_reverts_replays_to_the_final_table(states, data):
    history = history_of("Mere 1,Tarn 1", *states)
    comments = st.sampled_from(["", "rv", ROLLBACK])
    for version in history.versions:
        version.comment, version.end_comment = data.draw(comments), data.draw(comments)
    assert_replays(history, edits_of(history, {0: [0]}))
