import datetime
import json
import random

import pytest

from natkey_dagster import run
from natkey_dagster.errors import InputError
from natkey_dagster.histories import extraction, sources
from natkey_dagster.pipeline.stages import row_changes
from natkey_dagster.tables.limits import MAX_CELLS
from tests.wikis import Edit, cups, lakes, random_edits, sql, write_dump

HISTORIES = """
    SELECT table_id, page_title, version, revision_id, end_revision_id, section, line, schema,
        column_ids, content_id, text_before, is_current
    FROM table_versions JOIN table_contents USING (wiki, page_id, content_id) ORDER BY ALL
"""
RESULTS = [f"FROM {view} ORDER BY ALL" for view in ("current_keys", "table_cells", "row_changes")]


@pytest.mark.parametrize("seed", [0, 1, 2, 5])
def test_any_cut_into_dates_and_files_gives_the_single_runs_result(seed, tmp_path, home, deliver):
    edits, dice = random_edits(seed), random.Random(seed)
    deliver(9, *edits, into=tmp_path / "single")
    if seed % 2:
        dice.shuffle(edits)
    cuts = [0, *sorted(dice.sample(range(1, len(edits)), 3)), len(edits)]
    days = dice.sample(range(1, 9), 4) if seed % 3 == 2 else [1, 2, 2, 5]
    published = set()
    for day, start, end in zip(days, cuts, cuts[1:], strict=False):
        files = [[], []]
        for edit in edits[dice.randint(0, start) : end]:
            dice.choice(files).append(edit)
        paths = [write_dump(tmp_path / f"{start}-{at}.xml", files[at]) for at in (0, 1)]
        run(paths, home=home, date=f"2026-02-0{day}", workers=1)
        published |= set(sql(home, "SELECT table_id FROM table_histories"))

    assert sql(home, HISTORIES) == sql(tmp_path / "single", HISTORIES) != []
    resolvable = "FROM table_ids AS old JOIN table_histories AS new"
    assert published <= set(
        sql(home, f"SELECT old.table_id {resolvable} ON new.table_id = current_table_id")
    )
    run(home=home, refresh=True, workers=1)
    for statement in RESULTS:
        assert sql(home, statement) == sql(tmp_path / "single", statement)


def test_a_log_stored_in_pieces_replaces_a_longer_one(tmp_path, home, deliver, forget, monkeypatch):
    edits = [Edit(1, revision, lakes(rows)) for revision, rows in enumerate((3, 6, 2, 4), 1)]
    deliver(1, edits[0], edits[3], into=tmp_path / "single")
    monkeypatch.setattr(row_changes, "CHANGES_AT_ONCE", 1)
    deliver(1, *edits)
    assert sql(home, "SELECT count(*) FROM row_changes") == [(12,)]
    forget(revisions=[2, 3])
    log = "FROM row_changes ORDER BY ALL"
    assert sql(home, log) == sql(tmp_path / "single", log)


def test_a_second_full_dump_parses_and_predicts_only_what_is_new(home, deliver, monkeypatch):
    known = [Edit(1, 1, lakes() + cups()), Edit(2, 2, lakes(5))]
    deliver(1, *known)
    ids = sql(home, "SELECT table_id FROM current_keys ORDER BY ALL")
    scanned, parsed = [], []
    for module, name, calls in (sources, "_scanned", scanned), (extraction, "read_source", parsed):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, c=calls, f=real: c.append(1) or f(*a))
    deliver(2, *known, Edit(1, 3, lakes() + cups(5)), Edit(2, 4, "Prose.\n" + lakes(5)))
    assert (len(scanned), len(parsed)) == (2, 1)
    assert sql(home, "SELECT table_id FROM current_keys ORDER BY ALL") == ids
    assert sql(home, "SELECT table_id FROM table_histories WHERE load = 2") == [ids[1]]


def test_a_past_date_stays_as_it_stood(home, deliver):
    deliver(1, Edit(1, 1, lakes(3), "Old title"))
    then = sql(home, "FROM current_keys")
    deliver(5, Edit(1, 2, lakes(6), "New title"), Edit(2, 3, cups()))
    run(home=home, refresh=True, workers=1)
    assert sql(home, "FROM keys_as_of('2026-02-03')") == then
    assert sql(home, "FROM keys_as_of('2026-01-31')") == []
    assert sql(home, "SELECT page_title, row_count FROM current_keys ORDER BY ALL") == [
        ("New title", 6),
        ("Page 2", 4),
    ]


def test_a_date_run_late_shows_the_tables_of_its_time(home, deliver):
    deliver(5, Edit(1, 2, lakes(6), "New title"))
    deliver(1, Edit(1, 1, lakes(3), "Old title"))
    assert sql(home, "SELECT row_count FROM keys_as_of('2026-02-01')") == [(3,)]
    assert sql(home, "SELECT page_title, row_count FROM current_keys") == [("New title", 6)]
    assert sql(home, "SELECT table_id, current_table_id FROM table_ids ORDER BY ALL") == [
        ("testwiki-1-1-0", "testwiki-1-1-0"),
        ("testwiki-1-2-0", "testwiki-1-1-0"),
    ]


def test_running_an_old_date_again_leaves_its_past_alone(home, deliver):
    deliver(3, Edit(3, 3, lakes()))
    old = [Edit(1, 1, lakes(), "Old"), Edit(2, 2, cups())]
    deliver(1, *old)
    then = sql(home, "FROM current_keys ORDER BY ALL")
    deliver(5, Edit(1, 5, lakes(), "New"), complete=True)
    deliver(3, *old)
    assert sql(home, "FROM keys_as_of('2026-02-03') ORDER BY ALL") == then


def test_only_a_full_dump_with_articles_can_be_complete(tmp_path, home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    increment = tmp_path / "testwiki-20260202-pages-meta-hist-incr.xml"
    for files in (
        [],
        [write_dump(increment, [Edit(2, 2, cups())])],
        [write_dump(tmp_path / "e.xml", [])],
    ):
        with pytest.raises(InputError, match="complete"):
            run(files, home=home, date="2026-02-02", complete=True, refresh=True, workers=1)
    assert len(sql(home, "FROM current_keys")) == 1


def test_a_date_may_be_a_datetime(tmp_path, home):
    dump = write_dump(tmp_path / "dump.xml", [Edit(1, 1, lakes())])
    run(dump, home=home, date=datetime.datetime(2026, 2, 2, 9), workers=1)
    assert sql(home, "SELECT date FROM partitions") == [(datetime.date(2026, 2, 2),)]


def test_a_label_does_not_follow_unnamed_columns_into_another_order(home, deliver):
    rows = [["Mere", "a"], ["Tarn", "b"], ["Pool", "c"]]
    texts = [
        "{|\n" + "".join(f"|-\n|{'||'.join(r[::way])}\n" for r in rows) + "|}" for way in (1, -1)
    ]
    (home / "labels").mkdir(parents=True)
    label = {"id": "testwiki-1-1-0/0", "rows": rows, "global_keys": [[0]], "local_keys": []}
    (home / "labels" / "mine.jsonl").write_text(json.dumps(label))
    deliver(1, Edit(1, 1, texts[0]), Edit(1, 2, texts[1]))
    assert sql(home, "SELECT model = 'label' FROM table_versions ORDER BY version") == [
        (True,),
        (False,),
    ]


def test_a_page_is_gone_only_after_a_complete_dump(home, deliver):
    first, second, third = Edit(1, 1, lakes()), Edit(2, 2, cups()), Edit(3, 3, cups())

    def pages():
        return [row[0] for row in sql(home, "SELECT page_id FROM current_keys ORDER BY ALL")]

    deliver(1, first, second, third)
    deliver(2, first)
    assert pages() == [1, 2, 3]
    deliver(2, third, complete=True)
    assert pages() == [1, 3]
    assert sql(home, "SELECT count(*) FROM table_versions WHERE page_id = 2") == [(1,)]
    deliver(3, second)
    assert pages() == [1, 2, 3]


def test_running_a_date_twice_adds_nothing(home, deliver):
    path = deliver(1, Edit(1, 1, lakes()))
    files = sorted((home / "data").rglob("*"))
    run(path, home=home, date="2026-02-01", workers=1)
    assert sorted((home / "data").rglob("*")) == files


def test_hidden_text_that_is_shown_later_joins_its_history(home, deliver):
    deliver(1, Edit(1, 1, lakes(3)), Edit(1, 2, None), Edit(1, 3, lakes(5)))
    deliver(2, Edit(1, 2, lakes(4)))
    assert sql(home, "SELECT row_count FROM table_versions ORDER BY version") == [(3,), (4,), (5,)]


def test_wikis_in_one_home_stay_apart(home, deliver):
    deliver(1, Edit(1, 1, lakes()), wiki="aawiki")
    deliver(2, Edit(1, 1, cups()), wiki="bbwiki", complete=True)
    assert sql(home, "SELECT wiki, key_names FROM current_keys ORDER BY ALL") == [
        ("aawiki", ["Lake"]),
        ("bbwiki", ["Year"]),
    ]


@pytest.mark.parametrize(
    "clash", [Edit(1, 1, cups()), Edit(2, 1, cups()), Edit(1, 1, lakes(), hour=9)]
)
def test_conflicting_revision_ids_are_refused_and_block_nothing(home, deliver, clash):
    deliver(1, Edit(1, 1, lakes()))
    with pytest.raises(InputError, match=r"conflicting revision ids.*revision 1 "):
        deliver(2, clash, Edit(3, 7, cups()))
    deliver(2, Edit(1, 2, lakes(5)))
    assert sql(home, "SELECT page_id, row_count FROM current_keys") == [(1, 5)]


def test_a_date_run_late_shows_pages_that_have_gone_since(home, deliver):
    deliver(5, Edit(1, 1, lakes()), complete=True)
    deliver(1, Edit(1, 1, lakes()), Edit(2, 2, cups()), complete=True)
    assert sql(home, "SELECT page_id FROM keys_as_of('2026-02-01') ORDER BY ALL") == [(1,), (2,)]
    assert sql(home, "SELECT page_id FROM current_keys") == [(1,)]


def test_a_date_that_would_make_pages_vanish_is_asked_for(tmp_path, home, deliver):
    deliver(5, Edit(1, 1, lakes()), complete=True)
    with pytest.raises(InputError, match="count as gone"):
        run(write_dump(tmp_path / "export.xml", [Edit(2, 2, cups())]), home=home)
    run(write_dump(tmp_path / "Wikipedia-20260301120000.xml", [Edit(2, 2, cups())]), home=home)
    assert len(sql(home, "FROM current_keys")) == 2
    with pytest.raises(InputError, match="in the future"):
        run(tmp_path / "export.xml", home=home, date="2202-01-10")


def test_a_rejected_table_is_not_taken_for_removed(home, deliver):
    huge = "{|\n| colspan=25 | a" + "\n|-\n|b" * (MAX_CELLS // 25) + "\n|}"
    deliver(1, Edit(1, 1, lakes(4)), Edit(1, 2, huge))
    assert sql(home, "SELECT revision_id, line FROM rejected") == [(2, 1)]
    assert sql(home, "SELECT row_count FROM current_keys") == [(4,)]
    deliver(2, Edit(1, 3, lakes(5)))
    assert sql(home, "SELECT change FROM row_changes WHERE revision_id > 1") == [("row_added",)]
