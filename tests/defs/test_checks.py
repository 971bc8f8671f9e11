import dagster as dg
import polars as pl

import natkey_dagster as natkey
from natkey_dagster.defs.catching_up import catch_up
from natkey_dagster.store import writing
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from tests.defs.graph import FIRST, GRAPH, arrive, launch
from tests.wikis import Edit, cups, lakes, sql, wikitable, write_dump


def offending(instance, check):
    key = dg.AssetCheckKey(dg.AssetKey("warehouse"), check)
    result = instance.get_latest_asset_check_evaluation_record(key).evaluation
    assert not result.passed
    return [record.data for record in result.metadata["offending rows"].records]


def test_rows_that_break_the_catalogue_fail_a_check_and_are_not_published(instance, monkeypatch):
    arrive(1, [Edit(1, 1, lakes())])
    checked = writing._checked

    def doubled(dataset, rows):
        return checked(dataset, pl.concat([rows, rows]) if dataset == KEY_PREDICTIONS else rows)

    monkeypatch.setattr(writing, "_checked", doubled)
    run = launch(
        instance, FIRST, "*key_features", "key_predictions", "warehouse", raise_on_error=False
    )
    (failed,) = (each for each in run.get_asset_check_evaluations() if not each.passed)
    assert failed.asset_key == dg.AssetKey("key_predictions")
    assert "more than one row" in failed.metadata["offending rows"].records[0].data["offence"]
    cause = run.failure_data_for_node("key_predictions").user_failure_data.description
    assert cause.startswith("key_predictions was not stored")
    assert not run.is_node_success("warehouse")
    assert sql(None, "FROM current_keys") == []


def test_warnings_list_rejected_input_repeating_keys_and_skipped_days(home, instance, tmp_path):
    years = [(2000 + max(year, 1), "Owls") for year in range(30)]
    huge = '{|\n| colspan="1000" rowspan="60000" | x\n' + "|-\n| y\n" * 5000 + "|}"
    edits = [Edit(1, 1, wikitable(["Year", "Winner"], years)), Edit(2, 2, huge)]
    natkey.run(arrive(1, edits), workers=1)
    later = tmp_path / "testwiki-20260304-pages-meta-hist-incr.xml"
    natkey.run(write_dump(later, [Edit(3, 3, cups())]), workers=1)
    catch_up(instance, home)
    assert [row["page_title"] for row in offending(instance, "no_input_is_rejected")] == ["Page 2"]
    (repeating,) = offending(instance, "keys_are_unique")
    assert (repeating["page_title"], repeating["key_names"]) == ("Page 1", "Year")
    (gap,) = offending(instance, "no_day_is_skipped")
    assert (gap["first day"], gap["last day"]) == ("2026-03-01", "2026-03-03")


def test_a_column_is_traced_to_its_namesake_or_to_what_it_is_computed_from():
    lineage = GRAPH.get(dg.AssetKey("row_changes")).metadata["dagster/column_lineage"]
    sources = {
        column: {f"{each.asset_key.to_user_string()}.{each.column_name}" for each in found}
        for column, found in lineage.deps_by_column.items()
    }
    assert sources["table_id"] == {"table_histories.table_id", "key_predictions.table_id"}
    assert "key_predictions.key_columns" in sources["key_value"]


def test_a_partition_refuses_another_wikis_dump(home, instance, tmp_path):
    natkey.run(write_dump(tmp_path / "a.xml", [Edit(1, 1, lakes())]), date="2026-03-01", workers=1)
    other = write_dump(tmp_path / "b.xml", [Edit(1, 2, lakes(6))], "otherwiki")
    config = {"resources": {"dump": {"config": {"paths": [str(other)]}}}}
    result = launch(instance, FIRST, "dump_files", config=config, raise_on_error=False)
    assert "is a dump of otherwiki" in result.failure_data_for_node("dump_files").error.message
