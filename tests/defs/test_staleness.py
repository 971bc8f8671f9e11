import datetime

import dagster as dg

import natkey_dagster as natkey
from natkey_dagster.defs import tables
from natkey_dagster.defs.catching_up import catch_up
from natkey_dagster.defs.states import MODELS
from natkey_dagster.pipeline import forgetting
from natkey_dagster.pipeline.engine.runner import advance
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.pipeline.unwanted import Unwanted, find
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from tests.defs.graph import FIRST, SECOND, arrive, latest, launch, stale, status, statuses, version
from tests.wikis import LAKES, Edit, cups, lakes, wikitable, write_dump

NAMES = [stage.name for stage in STAGES]


def ledger_of(home):
    return Ledger(Lake.of(home), "testwiki")


def test_each_stage_goes_stale_with_its_input_and_then_holds_new_rows(
    home, instance, tmp_path, monkeypatch
):
    natkey.run(arrive(1, [Edit(1, 1, lakes(9))]), workers=1)
    assert {statuses(instance, FIRST)[name] for name in [*NAMES, "warehouse"]} == {"FRESH"}
    trips = [(2000 + year, f"[[{LAKES[year % 9]}]]") for year in range(12)]
    countries = [("France", "Paris"), ("Spain", "Madrid"), ("Italy", "Rome"), ("Peru", "Lima")]
    edits = [Edit(1, 2, lakes(9, 20)), Edit(2, 3, wikitable(["Year", "Lake"], trips))]
    edits += [Edit(3, 4, wikitable(["Country", "Capital"], countries))]
    more = write_dump(tmp_path / "more.xml", [*edits, Edit(4, 5, "Hi", "Template:Hi")])
    more.write_text(more.read_text().replace("Hi</title><ns>0", "Hi</title><ns>10"))
    config = {"resources": {"dump": {"config": {"paths": [str(more)]}}}}
    before = {
        stage: (version(instance, stage.name), ledger_of(home).files.read(stage.outputs[0]))
        for stage in STAGES
    }
    seen = {}

    def advance_if_seen(home, partition, stage, **options):
        seen.setdefault(stage.name, status(instance, stage.name, FIRST))
        seen["warehouse"] = status(instance, "warehouse")
        return advance(home, partition, stage, **options)

    monkeypatch.setattr(tables, "advance", advance_if_seen)
    launch(instance, FIRST, config=config)
    assert {seen[name] for name in [*NAMES[1:], "warehouse"]} == {"STALE"}
    for stage, (old_version, old_rows) in before.items():
        rows = ledger_of(home).files.read(stage.outputs[0])
        assert not rows.equals(old_rows), stage.name
        assert version(instance, stage.name) != old_version
        assert latest(instance, stage.name).metadata["status"].value == "made"
        assert latest(instance, stage.name).metadata["dagster/row_count"].value == len(rows)
    assert latest(instance, "warehouse").metadata["dagster/row_count"].value == 3
    assert stale(instance, FIRST) == set()


def test_what_is_up_to_date_says_so_and_keeps_its_version(home, instance):
    natkey.run(arrive(1, [Edit(1, 1, lakes())]), workers=1)
    catch_up(instance, home)
    before = {name: version(instance, name) for name in [*NAMES, "warehouse"]}
    run = launch(instance, FIRST)
    assert {name: version(instance, name) for name in before} == before
    assert {latest(instance, name).metadata["status"].value for name in before} == {"up to date"}
    messages = [entry.user_message for entry in instance.all_logs(run.run_id)]
    assert "key_predictions is up to date." in messages
    assert catch_up(instance, home) == 0


def test_a_run_without_refresh_is_not_shown_as_made_by_new_code(home, instance):
    natkey.run(arrive(1, [Edit(1, 1, lakes())]), workers=1)
    with Ledger.editing(home, "testwiki") as ledger:
        ledger.made_with["row_changes"]["code"] = "of last year"
        ledger.save()
    natkey.run(arrive(2, [Edit(1, 2, lakes(5))]), workers=1)
    assert stale(instance, FIRST) == stale(instance, SECOND) == {"row_changes"}
    assert latest(instance, "row_changes", SECOND).metadata["dagster/row_count"].value == 1
    launch(instance, SECOND, "row_changes")
    assert catch_up(instance, home) == 0
    assert stale(instance, FIRST) == stale(instance, SECOND) == set()


def test_a_date_that_is_taken_back_leaves_the_graph(home, instance):
    natkey.run(arrive(1, [Edit(1, 1, lakes())]), workers=1)
    natkey.run(arrive(2, [Edit(1, 1, lakes()), Edit(2, 2, cups())]), workers=1)
    catch_up(instance, home)
    unwanted = Unwanted(datetime.date(2026, 3, 2))
    with Workers(1) as workers:
        forgetting.forget(home, find(home, unwanted), workers)
    assert stale(instance, FIRST) == set()
    assert instance.get_dynamic_partitions("dump_dates") == [FIRST]
    assert instance.get_materialized_partitions(dg.AssetKey("key_predictions")) == {FIRST}
    assert latest(instance, "warehouse").metadata["dagster/row_count"].value == 1


def test_the_collected_dataset_follows_the_warehouse(home, instance):
    natkey.run(arrive(1, [Edit(1, 1, lakes(4))]), workers=1)
    launch(instance, None, "collected_tables")
    natkey.run(arrive(2, [Edit(1, 2, lakes(6))]), workers=1)
    assert stale(instance, SECOND) == {"collected_tables"}
    launch(instance, None, "collected_tables")
    assert latest(instance, "collected_tables").metadata["dagster/row_count"].value == 6
    next(home.collected.iterdir()).unlink()
    assert statuses(instance)["collected_tables"] == "MISSING"


def test_the_graph_knows_the_models_of_every_stage(home):
    named = {stage.name: list(stage.models(home, ledger_of(home))) for stage in STAGES}
    assert {name: models for name, models in named.items() if models} == MODELS
