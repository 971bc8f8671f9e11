from natkey_dagster import run
from tests.wikis import Edit, cups, lakes, sql, write_dump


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
