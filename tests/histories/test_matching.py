import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.histories import dump, extraction
from natkey_dagster.histories.bags import Vocabulary, Weights
from natkey_dagster.histories.dump import read_histories
from natkey_dagster.tables.table import Table
from tests.wikis import Edit, cups, lakes, wikitable, write_dump


@pytest.fixture
def follow(tmp_path):
    def histories(*texts):
        edits = [Edit(1, number, text) for number, text in enumerate(texts, 1)]
        (page,) = read_histories(write_dump(tmp_path / "dump.xml", edits))
        return page.histories

    return histories


def spans(history):
    return [(each.revision_id, each.end_revision_id) for each in history.versions]


def test_an_edited_table_keeps_its_identity(follow):
    (history,) = follow(lakes(3), "Prose.\n" + lakes(3), lakes(4), lakes(4, depth=20))
    assert history.id == "testwiki-1-1-0"
    assert spans(history) == [(1, 3), (3, 4), (4, None)]


def test_tables_that_swap_places_while_edited_keep_their_identities(follow):
    first, second = follow(lakes(4) + cups(4), cups(5) + lakes(5))
    assert [each.table.column_names[0] for each in first.versions] == ["Lake", "Lake"]
    assert [each.table.column_names[0] for each in second.versions] == ["Year", "Year"]


def test_a_table_moved_to_another_section_gets_a_version(follow):
    (history,) = follow("== A ==\n" + lakes(), "== A ==\n== B ==\n" + lakes())
    assert [each.table.section for each in history.versions] == ["A", "B"]


@pytest.mark.parametrize("restored", [lakes(4), lakes(5)])
def test_a_blanked_table_comes_back_as_itself(follow, restored):
    (history,) = follow(lakes(4), "", restored)
    assert spans(history) == [(1, 2), (3, None)]


def test_a_table_replaced_by_another_ends(follow):
    old, new = follow(lakes(), cups())
    assert (old.exists, new.exists) == (False, True)


def test_hidden_text_is_not_a_blanked_page(follow):
    (history,) = follow(lakes(), None, lakes())
    assert spans(history) == [(1, None)]


def test_of_identical_tables_the_edited_one_gets_the_version(follow):
    histories = follow(lakes(3) * 3, lakes(3) + lakes(4) + lakes(3))
    assert [len(each.versions) for each in histories] == [1, 2, 1]


def test_a_table_rewritten_under_its_header_keeps_its_identity(follow):
    texts = [wikitable(["Song"], [[f"{word}{at}"] for at in range(9)]) for word in "ab"]
    assert len(follow(*texts)) == 1


def test_hundreds_of_tables_edited_at_once_keep_their_identities(follow):
    def page(note):
        rows = [[[f"a{at}", note], [f"b{at}", f"c{at}"]] for at in range(300)]
        return "".join(wikitable(["Name", "Note"], each) for each in rows)

    histories = follow(page("old"), page("new"))
    firsts = [{each.table.rows[0][0] for each in history.versions} for history in histories]
    assert firsts == [{f"a{at}"} for at in range(300)]


def test_columns_keep_their_ids_when_moved_renamed_dropped_and_restored(follow):
    rows = [["Mere", 4, "north"], ["Tarn", 7, "south"], ["Pool", 9, "west"]]

    def arranged(header, order):
        return wikitable(header, [[row[at] for at in order] for row in rows])

    (history,) = follow(
        arranged(["Lake", "Depth", "Side"], [0, 1, 2]),
        arranged(["Depth", "Lake", "Side"], [1, 0, 2]),
        arranged(["Name", "Depth", "Side"], [0, 1, 2]),
        arranged(["Name", "Side"], [0, 2]),
        arranged(["Name", "Side", "Depth"], [0, 2, 1]),
    )
    ids = [each.column_ids for each in history.versions]
    assert ids == [(0, 1, 2), (1, 0, 2), (0, 1, 2), (0, 2), (0, 2, 1)]
    assert [each.schema for each in history.versions] == [0, 1, 2, 3, 4]


def test_a_split_column_keeps_its_id_in_the_part_that_names_the_rows(follow):
    towns = [("Ambry", "town"), ("Brindle", "town"), ("Corrow", "parish"), ("Eskar", "parish")]
    (history,) = follow(
        wikitable(["Name", "People"], [[f"{name} ({kind})", len(name)] for name, kind in towns]),
        wikitable(["Type", "Place", "People"], [[kind, name, len(name)] for name, kind in towns]),
    )
    assert history.versions[1].column_ids == (2, 0, 1)


def test_a_column_follows_its_names_when_another_takes_its_header(follow):
    names = [("Ambry", "Embre"), ("Brindle", "Brendil"), ("Corrow", "Coru")]
    (history,) = follow(
        wikitable(["Name", "People"], [[name, len(name)] for name, _ in names]),
        wikitable(["Name", "English", "People"], [[own, name, len(name)] for name, own in names]),
    )
    assert history.versions[1].column_ids == (2, 0, 1)


def test_a_table_whose_key_values_stay_keeps_its_history_through_a_translation(follow):
    def options(header, word):
        rows = [[name, " ".join(f"{word}{name}{at}" for at in range(8))] for name in "xyz"]
        return f"== {word} ==\n" + wikitable(header, rows)

    (history,) = follow(options(["Option", "Effect"], "does"), options(["Wahl", "Folge"], "tut"))
    assert [each.column_ids for each in history.versions] == [(0, 1), (0, 1)]


def test_each_schema_is_represented_by_its_longest_version(follow):
    wider = lakes(2).replace("Water", "Kind")
    (history,) = follow(lakes(3), lakes(6), wider, lakes(4))
    assert {schema: each.revision_id for schema, each in history.representatives().items()} == {
        0: 2,
        1: 3,
    }


def test_revisions_are_ordered_by_time_not_by_id_or_place(tmp_path):
    edits = [Edit(1, 5, lakes(5)), Edit(2, 6, cups()), Edit(1, 9, lakes(3), hour=1)]
    page, _ = read_histories(write_dump(tmp_path / "dump.xml", edits))
    assert spans(page.histories[0]) == [(9, 5), (5, None)]
    assert page.find(9, line=1)[1].revision_id == 9


def test_a_page_that_returns_after_it_was_printed_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(dump, "WINDOW", 1)
    edits = [Edit(1, 1, lakes()), Edit(2, 2, cups()), Edit(1, 3, lakes(5))]
    with pytest.raises(InputError, match="natkey run"):
        list(read_histories(write_dump(tmp_path / "dump.xml", edits)))


def test_one_revision_with_two_texts_is_refused(tmp_path):
    path = write_dump(tmp_path / "dump.xml", [Edit(1, 1, lakes()), Edit(1, 1, cups())])
    with pytest.raises(InputError, match="conflicting revision ids"):
        list(read_histories(path))


def test_each_distinct_text_is_parsed_once(follow, monkeypatch):
    parsed, parse = [], extraction.read_source
    monkeypatch.setattr(extraction, "read_source", lambda *args: parsed.append(1) or parse(*args))
    follow(lakes(), "Prose.\n" + lakes(), cups(), lakes() + cups())
    assert len(parsed) == 2


def test_bags_count_repeats_and_weigh_rare_words_up():
    vocabulary = Vocabulary()
    first, second, third = (
        vocabulary.bag(Table([cells])) for cells in (["a a", "B"], ["a a a", "c"], ["a", "b"])
    )
    assert Weights([first], [second]).of(first & second) == 2
    # "a" is in three old tables; its second occurrence and "b" are in two.
    assert Weights([first, second, third], []).of(first) == pytest.approx(1 / 3 + 1 / 2 + 1 / 2)
