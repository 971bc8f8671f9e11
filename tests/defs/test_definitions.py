import dagster as dg
import pytest

from natkey_dagster.defs.automation import daily_increments, new_dumps
from natkey_dagster.defs.definitions import defs
from tests.defs.graph import arrive, launch
from tests.wikis import Edit, cups, lakes, sql


def tick(instance, cursor=None):
    resources = {"home": defs.resources["home"]}
    return new_dumps.evaluate_tick(
        dg.build_sensor_context(
            instance_ref=instance.get_ref(), cursor=cursor, resources=resources, definitions=defs
        )
    )


def test_every_asset_is_described():
    dg.Definitions.validate_loadable(defs)
    assert [spec.key for spec in defs.resolve_all_asset_specs() if not spec.description] == []
    assert daily_increments.default_status == dg.DefaultScheduleStatus.STOPPED


def test_the_sensor_runs_whole_dumps_one_at_a_time_oldest_first(instance):
    arrive(2, [Edit(1, 1, lakes()), Edit(1, 3, lakes(6))])
    arrive(1, [Edit(1, 1, lakes()), Edit(2, 2, cups())])
    arrive(3, [Edit(1, 4, "")], with_manifest=False)
    cursor, launched = None, []
    for _ in range(3):
        result = tick(instance, cursor)
        cursor = result.cursor
        launched.append([request.partition_key for request in result.run_requests])
        for partition in launched[-1]:
            launch(instance, partition)
    assert launched == [["testwiki-2026-03-01"], ["testwiki-2026-03-02"], []]
    assert sql(None, "SELECT page_id, row_count FROM current_keys") == [(1, 6)]


def test_an_asset_reports_its_rows_and_a_preview(instance):
    arrive(1, [Edit(1, 1, lakes()), Edit(2, 2, cups())])
    result = launch(instance, "testwiki-2026-03-01")
    (event,) = result.asset_materializations_for_node("key_predictions")
    assert event.metadata["dagster/row_count"].value == 2
    assert (event.metadata["tables"].value, event.metadata["tables with a key"].value) == (2, 2)
    first = event.metadata["preview"].records[0].data
    assert (first["page_title"], first["key_names"]) == ("Page 1", "Lake")


def test_a_partial_partition_is_not_taken_for_whole(instance):
    arrive(1, [Edit(1, 1, lakes())])
    launch(instance, "testwiki-2026-03-01", "extracted_tables", "table_histories", "warehouse")
    assert sql(None, "FROM table_histories") == []
    with pytest.raises(dg.Failure, match="materialize key_features first"):
        launch(instance, "testwiki-2026-03-01", "key_predictions")


def test_a_partition_without_files_says_how_to_get_some(instance):
    with pytest.raises(dg.Failure, match="natkey fetch"):
        launch(instance, "testwiki-2026-03-01")


def test_an_empty_home_is_offered_the_sample(instance):
    (added,) = tick(instance).dynamic_partitions_requests
    assert launch(instance, *added.partition_keys).success
    assert sql(None, "SELECT DISTINCT wiki FROM current_keys") == [("samplewiki",)]


def test_an_exports_first_file_that_arrives_with_its_own_manifest_removes_no_page(instance):
    edits = [Edit(page, page, lakes()) for page in range(1, 13)]
    for day, arrived in ((1, edits), (2, edits[:9])):
        arrive(day, arrived)
        launch(instance, f"testwiki-2026-03-0{day}")
    assert len(sql(None, "FROM current_keys")) == len(edits)
