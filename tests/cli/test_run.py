import dagster as dg

from tests.wikis import Edit, cups, lakes, sql, write_dump


def test_run_records_a_partition_in_dagster_and_status_shows_it(natkey, tmp_path):
    dump = write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes()), Edit(2, 30, cups())])
    result = natkey("run", dump, "--home", "home", "--workers", 1)
    assert "testwiki as of 2026-01-02. Pages: 2." in result.out
    with dg.DagsterInstance.from_config(str(tmp_path / "home" / "dagster")) as instance:
        assert not instance.telemetry_enabled
        assert instance.get_materialized_partitions(dg.AssetKey("key_predictions")) == {
            "testwiki-2026-01-02"
        }
    status = natkey("status", "--home", "home").out
    assert "testwiki-2026-01-02" in status
    assert "published" in status
    assert "(shipped)" in status


def test_pages_and_limit_try_a_part_and_the_rest_can_follow(natkey, tmp_path):
    edits = [Edit(page, page, lakes()) for page in range(1, 5)]
    dump = write_dump(tmp_path / "testwiki-20260301-pages-meta-history.xml", edits)
    for options, pages in ((["--pages", "page_3"], 1), (["--limit", 2], 3), ([], 4)):
        natkey("run", dump, "--home", "home", "--workers", 1, *options)
        assert len(sql(tmp_path / "home", "FROM current_keys")) == pages
    assert sql(tmp_path / "home", "SELECT date::TEXT FROM partitions") == [("2026-03-01",)]


def test_a_page_that_the_dump_lacks_is_named(natkey, tmp_path):
    dump = write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes())])
    result = natkey("run", dump, "--pages", "Page 1", "--pages", "Moat")
    assert (result.code, "no page 'Moat'" in result.err) == (1, True)


def test_brackets_in_the_homes_path_leave_telemetry_off(natkey, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    dump = write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes())])
    assert natkey("run", dump, "--home", "home [1]").code == 0
    assert not list(tmp_path.rglob("*telemetry*"))
    assert not (tmp_path / ".dagster").exists()


def test_a_name_that_disagrees_with_the_dbname_is_asked_about(natkey, tmp_path):
    result = natkey("run", write_dump(tmp_path / "dewiki-history.xml", [Edit(1, 1, lakes())]))
    assert result.code == 1
    assert all(word in result.err for word in ("dewiki", "testwiki", "--wiki"))


def test_a_wiki_name_cannot_be_a_path(natkey, tmp_path):
    dump = write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes())])
    assert "cannot name a wiki" in natkey("run", dump, "--wiki", "../x").err


def test_a_mistyped_store_is_not_remembered(natkey, tmp_path):
    dump = write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes())])
    assert "Cannot write to s4://x" in natkey("run", dump, "--store", "s4://x").err
    assert natkey("run", dump, "--store", "lake", "--workers", 1).code == 0
    assert list((tmp_path / "lake").rglob("*.parquet"))


def test_a_truncated_dump_ends_in_one_line(natkey, tmp_path):
    dump = write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes()), Edit(2, 2, cups())])
    dump.write_bytes(dump.read_bytes()[:-50])
    result = natkey("run", dump, "--date", "2026-03-01", "--workers", 1)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert "The last good page is 'Page 1'" in result.err


def test_the_demo_leaves_a_home_with_real_data_alone(natkey, tmp_path):
    natkey("run", write_dump(tmp_path / "export.xml", [Edit(1, 1, lakes())]), "--workers", 1)
    assert "another --home" in natkey("demo").err
