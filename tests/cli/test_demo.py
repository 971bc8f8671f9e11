import dagster as dg

from natkey_dagster import Table, find_relations
from natkey_dagster.defs.definitions import defs
from tests.wikis import sql


def test_the_demo_materializes_every_asset_and_passes_every_check(natkey, tmp_path):
    home = tmp_path / "demo"
    assert "Year + Class" in natkey("demo", "--home", home).out
    with dg.DagsterInstance.from_config(str(home / "dagster")) as instance:
        (run,) = instance.get_runs()
        events = [entry.dagster_event for entry in instance.all_logs(run.run_id)]
    materialized = {each.asset_key for each in events if each and each.is_step_materialization}
    assert materialized == defs.resolve_asset_graph().get_all_asset_keys()
    checks = [e for e in events if e and e.event_type_value == "ASSET_CHECK_EVALUATION"]
    assert checks
    assert [e.step_key for e in checks if not e.event_specific_data.passed] == []

    relations = sql(home, "SELECT subject_name, object_name, relation FROM table_relations")
    assert ("Ship", "Builder", "https://example.org/relation/builder") in relations
    assert ("Island", "Island") in sql(home, "SELECT column_name, key_name FROM table_joins")
    towns = [["Ambry", "Ambry Quay"], ["Eskar", "Eskarby"], ["Lorne", "Lornegate"]]
    ((found,),) = find_relations(Table(towns, [["Island", "Main town"]]), home=home)
    assert found.relation.endswith("mainTown")
