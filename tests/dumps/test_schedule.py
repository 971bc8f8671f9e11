"""From the daily schedule's tick to published keys, against a loopback mirror."""

import bz2
import hashlib

import dagster as dg
import pytest

from natkey_dagster import run
from natkey_dagster.defs.automation import daily_increments, new_dumps
from natkey_dagster.defs.definitions import defs
from natkey_dagster.pipeline.ingest.fetching import fetch_dump
from natkey_dagster.store.home import Home
from tests.wikis import Edit, cups, lakes, sql, write_dump

NOON_AFTER_EXPORT = 31 * 24 + 11
KEYS = "SELECT page_id, row_count, key_names FROM current_keys WHERE wiki = 'testwiki' ORDER BY 1"


@pytest.fixture
def mirror(server, tmp_path):
    """An export of 1 February, and the increments of that day and the next."""

    def publish(folder, name, manifest, algorithm, edits):
        body = bz2.compress(write_dump(tmp_path / "dump.xml", edits).read_bytes())
        listed = f"{hashlib.new(algorithm, body).hexdigest()}  {name}\n".encode()
        files = {name: body, manifest: listed, "status.txt": b"done"}
        server.files |= {f"/other/{folder}/{each}": content for each, content in files.items()}

    export = "mediawiki_content_history/testwiki/2026-02-01/xml/bzip2"
    edits = [Edit(1, 1, lakes(4))]
    publish(export, "testwiki-2026-02-01-p1p9.xml.bz2", "SHA256SUMS", "sha256", edits)
    days = {
        "20260201": [Edit(2, 2, cups(5), hour=NOON_AFTER_EXPORT)],
        "20260202": [Edit(1, 3, lakes(7), hour=NOON_AFTER_EXPORT + 24)],
    }
    for day, edits in days.items():
        name = f"testwiki-{day}-pages-meta-hist-incr.xml.bz2"
        publish(f"incr/testwiki/{day}", name, f"testwiki-{day}-md5sums.txt", "md5", edits)


def tick_and_run(instance):
    """Whether the scheduled fetch succeeded, and the partitions that the sensor then ran."""
    context = dg.build_schedule_context(instance, repository_def=defs.get_repository_def())
    (request,) = daily_increments.evaluate_tick(context).run_requests
    job = defs.resolve_job_def(daily_increments.job_name)
    fetched = job.execute_in_process(request.run_config, instance, raise_on_error=False)
    partitions, cursor = [], None
    while True:
        result = new_dumps.evaluate_tick(
            dg.build_sensor_context(
                instance_ref=instance.get_ref(),
                cursor=cursor,
                resources={"home": defs.resources["home"]},
                definitions=defs,
            )
        )
        if not result.run_requests:
            return fetched.success, partitions
        (request,), cursor = result.run_requests, result.cursor
        partitions.append(request.partition_key)
        instance.add_dynamic_partitions("dump_dates", [request.partition_key])
        config = {"resources": {"workers": {"config": {"count": 1}}}}
        defs.resolve_job_def("run_dump").execute_in_process(config, instance, partitions[-1])


def test_a_tick_brings_every_edit_since_the_export(mirror, tmp_path):
    (export,) = fetch_dump(Home.at(), "testwiki")
    run(export.files, workers=1)
    # A wiki that the mirror lacks fails the fetch, but holds up no other.
    run(write_dump(tmp_path / "a.xml", [Edit(1, 1, "")], "awiki"), date="2026-02-01", workers=1)
    with dg.instance_for_test() as instance:
        assert tick_and_run(instance) == (False, ["testwiki-2026-02-01", "testwiki-2026-02-02"])
        assert tick_and_run(instance)[1] == []
    assert sql(None, KEYS) == [(1, 7, ["Lake"]), (2, 5, ["Year"])]
