from natkey_dagster import run
from tests.wikis import Edit, cups, files_with, lakes, sql, write_dump


def test_forget_check_and_compact(natkey, tmp_path):
    home = tmp_path / "default-home"
    run(write_dump(tmp_path / "dump.xml", [Edit(1, 1, lakes()), Edit(2, 2, cups())]), workers=1)
    asked = natkey("forget", "--pages", "Page 2")
    assert (asked.code, "Erase the page 'Page 2' of testwiki?" in asked.err) == (1, True)
    assert "has no page 'Page 3'" in natkey("forget", "--pages", "Page 3", "--yes").err
    assert natkey("forget", "--pages", "Page_2", "--yes").code == 0
    assert sql(home, "SELECT page_id FROM pages") == [(1,)]
    assert natkey("compact").out.startswith("From ")
    assert natkey("check").code == 0

    [rows] = home.glob("data/table_rows/testwiki/*")
    rows.unlink()
    assert natkey("status").err == f"natkey: {rows} is missing. Run `natkey check`.\n"
    checked = natkey("check")
    assert (checked.code, checked.out.splitlines()[0]) == (1, f"missing: {rows}")
    assert natkey("check", "--repair").code == 0
    assert sql(home, "SELECT count(*) FROM table_cells") == [(12,)]


def test_hidden_text_leaves_the_report_and_the_exports(natkey, tmp_path):
    libel, later = Edit(2, 1, lakes().replace("Mere", "Scoundrel")), Edit(2, 2, lakes())
    for day, edits, is_shown in ((1, [libel, later], True), (2, [Edit(2, 1, None)], False)):
        run(write_dump(tmp_path / f"testwiki-2026020{day}.xml", edits), workers=1)
        for command in ("report", "export"):
            assert natkey(command, command).code == 0
            assert bool(files_with("Scoundrel", tmp_path / command)) == is_shown


def test_a_deleted_page_is_published_only_by_name_and_can_be_erased(natkey, tmp_path):
    libel = lakes().replace("Mere", "Scoundrel")
    first = [Edit(1, 1, libel, "Deleted"), Edit(2, 2, libel, "Anew")]
    run(write_dump(tmp_path / "testwiki-20260201.xml", first), workers=1)
    later = write_dump(tmp_path / "testwiki-20260202.xml", [Edit(3, 3, cups(), "Anew")])
    run(later, complete=True, workers=1)
    for command in ("report", "export"):
        for pages, is_shown in (("Deleted", True), ("Anew", False), (None, False)):
            assert natkey(command, command, *(["--pages", pages] if pages else [])).code == 0
            assert bool(files_with("Scoundrel", tmp_path / command)) == is_shown
    assert natkey("forget", "--gone", "--yes").code == 0
    assert files_with("Scoundrel", tmp_path / "default-home") == []
    assert sql(tmp_path / "default-home", "SELECT page_id FROM current_keys") == [(3,)]


def test_damage_outside_the_data_is_named_and_repaired(natkey, tmp_path):
    home, dump = tmp_path / "default-home", write_dump(tmp_path / "d.xml", [Edit(1, 1, lakes())])
    assert natkey("run", dump).code == 0
    events = home / "dagster/history/runs/index.db"
    for path, problem, damage in (
        (events, "damaged", lambda: events.write_bytes(events.read_bytes()[:5000])),
        (home / "natkey.json", "missing", (home / "natkey.json").unlink),
    ):
        damage()
        assert f"natkey: {path} is {problem}. Run `natkey check`." in natkey("run", dump).err
        assert natkey("check").out.startswith(f"{problem}: {path}")
        assert natkey("check", "--repair").code == natkey("run", dump).code == 0
