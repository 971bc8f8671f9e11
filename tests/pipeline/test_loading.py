"""What a later dump does to the pages and revisions that are stored."""

import hashlib

import pytest

from natkey_dagster import connect, run
from natkey_dagster.errors import InputError, UnconfirmedError
from tests.wikis import Edit, cups, everything, files_with, lakes, sql, write_dump

LIBEL = "Scoundrel\n\n" + lakes(5).replace("fresh", "Scoundrel")
DAY = 24


def titles(home):
    return [row[0] for row in sql(home, "SELECT page_title FROM current_keys ORDER BY ALL")]


def test_another_wikis_dump_is_refused_unless_it_names_a_new_wiki(tmp_path, home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    other = write_dump(tmp_path / "other.xml", [Edit(1, 2, cups())], "otherwiki")
    with pytest.raises(InputError, match="dump of otherwiki, and testwiki was read from"):
        run(other, home=home, wiki="testwiki", yes=True, workers=1)
    run(other, home=home, wiki="mine", workers=1)
    assert sql(home, "SELECT wiki, column_names[1] FROM current_keys ORDER BY ALL") == [
        ("mine", "Year"),
        ("testwiki", "Lake"),
    ]


def test_one_page_with_a_users_own_checksum_removes_no_other(tmp_path, home, deliver):
    deliver(1, Edit(1, 1, lakes()), Edit(2, 2, cups()))
    export = write_dump(tmp_path / "mine/export.xml", [Edit(1, 3, lakes(5))])
    digest = hashlib.sha256(export.read_bytes()).hexdigest()
    export.with_name("SHA256SUMS").write_text(f"{digest}  export.xml\n")
    run(export, home=home, date="2026-02-02", workers=1)
    assert titles(home) == ["Page 1", "Page 2"]


def test_a_dump_that_would_remove_most_pages_is_asked_about(home, deliver):
    edits = [Edit(page, page, cups()) for page in range(1, 6)]
    deliver(1, *edits)
    with pytest.raises(UnconfirmedError, match=r"remove 4 of the 5 pages.*--yes"):
        deliver(2, edits[0], complete=True)
    assert len(titles(home)) == 5
    deliver(2, edits[0], complete=True, yes=True)
    assert titles(home) == ["Page 1"]


def test_a_complete_dump_dated_months_ahead_hides_nothing(tmp_path, home, deliver, capsys):
    full = write_dump(tmp_path / "full.xml", [Edit(1, 1, lakes(), "Old")])
    run(full, home=home, date="2026-08-01", complete=True, workers=1)
    deliver(2, Edit(1, 2, lakes(), "New", 30 * DAY), Edit(2, 3, cups(), "Fresh", 30 * DAY))
    assert titles(home) == ["Fresh", "New"]
    assert "counts as one of 2026-01-01" in capsys.readouterr().err
    with pytest.raises(UnconfirmedError, match="really made on 2026-09-01"):
        run(full, home=home, date="2026-09-01", complete=True, workers=1)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_text_that_a_later_date_hides_is_erased(tmp_path, home, deliver, order):
    first, last = Edit(1, 1, lakes(3)), Edit(1, 3, lakes(4), comment="Rogue")
    later = [first, Edit(1, 2, None), last._replace(comment=None)]
    dumps = [(1, first, Edit(1, 2, LIBEL, comment="Scoundrel"), last), (2, *later)]
    for at in order:
        deliver(*dumps[at])
    assert files_with("Scoundrel", home) == files_with("Rogue", home) == []
    deliver(2, *later, into=tmp_path / "clean")
    skipped = ("partitions", "table_ids")
    assert everything(home, skipped) == everything(tmp_path / "clean", skipped)
    assert sql(home, "SELECT row_count FROM keys_as_of('2026-02-01')") == [(4,)]


def test_a_revision_that_a_complete_history_lacks_is_erased(home, deliver):
    kept = [Edit(1, 1, lakes(3)), Edit(1, 3, lakes(4))]
    deliver(1, *kept, Edit(1, 2, LIBEL), Edit(1, 4, LIBEL))
    deliver(2, *kept, complete=True)
    assert sql(home, "SELECT revision_id FROM table_versions ORDER BY version") == [(1,), (3,)]
    assert files_with("Scoundrel", home) == []


def test_a_complete_dump_of_current_text_erases_only_what_is_newer(home, deliver):
    deliver(1, Edit(1, 1, lakes(3)), Edit(1, 2, lakes(4)), Edit(1, 3, LIBEL))
    deliver(2, Edit(1, 2, lakes(4)), complete=True)
    assert sql(home, "SELECT revision_id FROM table_versions ORDER BY version") == [(1,), (2,)]


def test_pages_that_are_recreated_or_moved_out_of_the_articles_are_gone(home, deliver):
    names = ["Recreated", "Drafted", "Moved"]
    deliver(1, *(Edit(page, page, lakes(), name) for page, name in enumerate(names, 1)))
    deliver(
        2,
        Edit(4, 4, cups(), "Recreated"),
        Edit(2, 5, lakes(), "Draft:Drafted", namespace=118),
        Edit(5, 6, "#REDIRECT [[Elsewhere#Part]]", "Moved", redirect="Elsewhere"),
    )
    assert sql(home, "SELECT page_id FROM current_keys ORDER BY ALL") == [(3,), (4,)]
    assert sql(home, "SELECT redirect FROM pages WHERE page_id = 5") == [("Elsewhere#Part",)]
    assert len(sql(home, "FROM keys_as_of('2026-02-01')")) == 3
    deliver(3, Edit(2, 7, lakes(), "Drafted"))
    assert titles(home) == ["Drafted", "Moved", "Recreated"]


def test_a_skipped_day_is_named(tmp_path, home, deliver, capsys):
    deliver(1, Edit(1, 1, lakes()))
    name = "testwiki-20260204-pages-meta-hist-incr.xml"
    run(write_dump(tmp_path / name, [Edit(1, 2, lakes(5))]), home=home, workers=1)
    assert "no increment of 2026-02-02 to 2026-02-03" in capsys.readouterr().err


def test_surrogate_references_stop_nothing(tmp_path, home):
    dump = write_dump(tmp_path / "dump.xml", [Edit(1, 1, lakes().replace("Mere", "HALVES"))])
    dump.write_text(dump.read_text().replace("HALVES", "&#55357;&#56832;&#55357;"))
    run(dump, home=home, workers=1)
    assert sql(home, "SELECT text FROM table_cells WHERE row_index + column_index = 0") == [
        ("😀�",)
    ]


def test_an_id_still_resolves_after_its_first_revision_is_hidden(home, deliver):
    deliver(1, Edit(1, 1, lakes(3)), Edit(1, 2, cups() + lakes(4)))
    deliver(2, Edit(1, 1, None))
    deliver(3, Edit(1, 3, cups() + lakes(5)))
    ids = dict(sql(home, "SELECT table_id, current_table_id FROM table_ids"))
    assert ids["testwiki-1-1-0"] == "testwiki-1-2-1"


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_text_that_is_hidden_outside_the_articles_is_erased(order, home, deliver):
    template = {"title": "Template:Water", "namespace": 10}
    draft = {"title": "Draft:Page 1", "namespace": 118}
    user = Edit(3, 3, lakes().replace("fresh", "{{Water}}"))
    dumps = {
        1: [
            *(Edit(1, 1, LIBEL), Edit(2, 2, "Scoundrel", **template), user),
            Edit(4, 6, cups(), comment="Scoundrel"),
        ],
        2: [
            Edit(4, 6, cups(), "Draft:Page 4", comment=None, namespace=118),
            *(Edit(1, 1, None, **draft), Edit(1, 4, "Moved.", **draft)),
            *(Edit(2, 2, None, **template), Edit(2, 5, "salt", **template)),
        ],
    }
    for day in order:
        deliver(day, *dumps[day])
    assert files_with("Scoundrel", home) == []
    assert sql(home, "SELECT DISTINCT text FROM table_cells WHERE column_index = 2") == [("salt",)]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_history_erases_templates_that_it_lacks_but_no_pages(order, home, deliver, forget):
    def template(page, revision, text):
        return Edit(page, revision, text, f"Template:T{page}", namespace=10)

    kept = [Edit(1, 1, cups(3)), Edit(1, 6, cups(4)), template(3, 7, "salt")]
    deleted = [Edit(2, 3, lakes()), template(3, 4, "Scoundrel"), template(4, 5, "Scoundrel")]
    for day in order:
        deliver(day, *([*kept[:2], *deleted] if day == 1 else kept), complete=True)
    assert files_with("Scoundrel", home) == []
    assert sql(home, "SELECT page_id, is_gone FROM pages ORDER BY 1") == [(1, False), (2, True)]
    assert sql(home, "SELECT count(*) FROM table_versions WHERE page_id = 2") == [(1,)]
    forget(day=2)
    assert titles(home) == ["Page 1", "Page 2"]
    assert len(sql(home, "FROM stored.wiki_templates WHERE text = 'Scoundrel'")) == 2


def test_the_latest_date_decides_whether_a_comment_is_hidden(home, deliver):
    first = Edit(1, 1, lakes(3))
    for day, comment in enumerate(["Rogue", None, "Rogue"], 1):
        deliver(day, first, Edit(1, 2, lakes(4), comment=comment))
        assert sql(home, "SELECT comment FROM row_changes WHERE revision_id = 2") == [(comment,)]


def test_a_dump_dated_weeks_ahead_does_not_swallow_the_days_before_it(home, deliver):
    deliver(20, Edit(1, 1, lakes(), hour=30 * DAY), complete=True)
    day = [Edit(page, page, cups(), hour=32 * DAY) for page in (2, 3, 4)]
    with pytest.raises(UnconfirmedError, match=r"ends on 2026-01-31.*forget --date 2026-02-20"):
        deliver(2, *day)


def test_erased_text_does_not_wait_for_an_open_connection(home, deliver):
    deliver(1, Edit(1, 1, LIBEL), Edit(1, 2, lakes()))
    with connect(home):
        deliver(2, Edit(1, 1, None))
    assert files_with("Scoundrel", home) == []


def test_other_files_of_its_date_do_not_make_current_text_a_history(home, deliver):
    old, current = [Edit(page, page, lakes(3)) for page in range(1, 7)], Edit(1, 7, lakes(4))
    deliver(1, *old)
    deliver(2, current, Edit(1, 8, lakes(5)))  # As `fetch pages` brings them.
    deliver(2, current, *old[1:])
    deliver(2, current, *old[1:], complete=True)
    assert sql(home, "SELECT count(*) FROM table_versions WHERE page_id = 1") == [(3,)]


def test_nor_does_it_erase_them_if_they_were_run_first(home, deliver):
    old = [Edit(page, page, lakes()) for page in range(1, 5)]
    deliver(2, *old, *(Edit(page, page + 10, lakes(5), hour=32 * DAY) for page in (1, 2, 3)))
    with pytest.raises(UnconfirmedError, match=r"edits of 3 pages.*made on 2026-02-10"):
        deliver(10, *old, complete=True)


def test_an_exports_first_file_with_a_users_checksum_removes_no_page(tmp_path, home, deliver):
    edits = [Edit(page, page, cups()) for page in range(1, 9)]
    deliver(1, *edits)
    part = write_dump(tmp_path / "mine/testwiki-2026-02-02-p1p5.xml", edits[:5])
    digest = hashlib.sha256(part.read_bytes()).hexdigest()
    part.with_name("SHA256SUMS").write_text(f"{digest}  {part.name}\n")
    run(part, home=home, workers=1)
    assert len(titles(home)) == 8


def test_an_export_needs_the_increment_of_its_own_date(tmp_path, home, capsys):
    names = ["testwiki-2026-02-01-p1p9.xml", "testwiki-20260202-pages-meta-hist-incr.xml"]
    for revision, name in enumerate(names, 1):
        run(write_dump(tmp_path / name, [Edit(1, revision, lakes())]), home=home, workers=1)
    assert "no increment of 2026-02-01." in capsys.readouterr().err


def test_a_dump_without_a_dbname_is_known_by_its_address(tmp_path, home):
    def from_site(host, revision):
        path = write_dump(tmp_path / f"{revision}.xml", [Edit(1, revision, lakes())], "")
        base = f"<base>https://{host}/wiki/Main</base>"
        path.write_text(path.read_text().replace("<dbname></dbname>", base))
        run(path, home=home, wiki="mine", workers=1)

    from_site("lakes.example", 1)
    from_site("lakes.example", 2)
    with pytest.raises(UnconfirmedError, match=r"dump of cups\.example"):
        from_site("cups.example", 3)


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_the_target_of_an_erased_redirect_goes_too(home, deliver, forget, is_forgotten):
    deliver(1, Edit(1, 1, lakes()), Edit(1, 2, "#REDIRECT [[Scoundrel]]", redirect="Scoundrel"))
    if is_forgotten:
        forget(revisions=[2])
    else:
        deliver(2, Edit(1, 2, None), Edit(1, 3, lakes()))
    assert files_with("Scoundrel", home) == []
