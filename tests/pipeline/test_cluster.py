"""A real Dask scheduler, worker processes and an object store, all on loopback."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from natkey_dagster import NatkeyError, run
from natkey_dagster.pipeline.engine import context
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from tests.servers import free_ports, wait_until
from tests.wikis import Edit, everything, random_edits, sql, wikitable, write_dump

distributed = pytest.importorskip("distributed")
s3fs = pytest.importorskip("s3fs")

COUNTRIES = {"France": "Paris", "Peru": "Lima", "Kenya": "Nairobi", "Japan": "Tokyo"}
LINK = "return {link = function(frame) return '[[' .. frame.args[1] .. ']]' end}"
ROWS = [(f"{{{{place|{each}}}}}" for each in row) for row in COUNTRIES.items()]
CAPITALS = [
    Edit(101, 301, LINK, "Module:Place", namespace=828),
    Edit(102, 302, "{{#invoke:Place|link|{{{1}}}}}", "Template:Place", namespace=10),
    Edit(103, 303, wikitable(["Country", "Capital"], ROWS)),
]
"""With these, every stage has results."""


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def background(*command):
            log = stack.enter_context((tmp_path / "servers.log").open("a"))
            process = subprocess.Popen(
                list(map(str, command)), stdout=log, stderr=log, cwd=tmp_path
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        yield background


@pytest.fixture
def bucket(tmp_path, start, monkeypatch):
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS")
    services = ["master", "volume", "filer", "s3"]
    flags = [f"{service}.port{kind}" for service in services for kind in ("", ".grpc")]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    for name, value in {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
    }.items():
        monkeypatch.setenv(name, value)
    start(
        *("weed", "server", "-s3", f"-dir={tmp_path}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-master.telemetry=false", "-master.volumeSizeLimitMB=16", "-s3.port.iceberg=0"),
        *(f"-{name}={port}" for name, port in ports.items()),
    )
    store = s3fs.S3FileSystem(skip_instance_cache=True)

    def is_ready():
        store.makedirs("natkey", exist_ok=True)
        store.pipe_file("natkey/ready", b"yes")
        return True

    wait_until(is_ready)
    return "s3://natkey/lake"


@pytest.mark.parametrize("where", ["folder", "object store"])
def test_a_cluster_that_loses_workers_gives_the_local_result(
    where, request, tmp_path, home, start, monkeypatch
):
    edits = random_edits(2, pages=16, edits=200) + CAPITALS
    paths = [write_dump(tmp_path / f"{at}.xml", edits[at::12]) for at in range(12)]
    run(paths, home=tmp_path / "local", date="2026-02-01", workers=1)

    Home.at(home).create(request.getfixturevalue("bucket") if where != "folder" else None)
    monkeypatch.setattr(context, "MIN_SLICE", 10)
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_port=0
    ) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads", 1]
        options = ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        workers = [start(*command, *options, "--name", f"worker-{at}") for at in range(3)]
        cluster.wait_for_workers(3, timeout=120)
        known, lake = (
            {w.name: w for w in cluster.scheduler.workers.values()},
            Lake.of(Home.at(home)),
        )
        with ThreadPoolExecutor() as threads:
            running = threads.submit(run, paths, home=home, date="2026-02-01", scheduler=address)

            def kill(at, is_due):
                victim = known[f"worker-{at}"]
                wait_until(lambda: (is_due() and victim.processing) or running.done(), pause=0.01)
                assert not running.done(), running.result()
                workers[at].kill()

            kill(0, lambda: True)
            kill(1, lambda: lake.names("typed_values/testwiki"))
            running.result()

    files = Ledger(lake, "testwiki").files
    assert [stage.name for stage in STAGES if not files.count(stage.outputs[0])] == []
    assert sql(home, "SELECT count(*) FROM facts")[0][0] >= len(COUNTRIES)
    assert (home / "data").exists() == (where == "folder")
    assert everything(home) == everything(tmp_path / "local")


def test_a_missing_scheduler_is_named(tmp_path, home):
    import dask

    address = f"tcp://127.0.0.1:{free_ports(1)[0]}"
    path = write_dump(tmp_path / "dump.xml", random_edits(1))
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}),
        pytest.raises(NatkeyError, match=f"No Dask scheduler at {address}"),
    ):
        run(path, home=home, scheduler=address)
