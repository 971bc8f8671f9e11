import json
import subprocess
import sys

import pytest

from natkey_dagster.progress import say
from natkey_dagster.sample import DUMP

TEXT = "a\u202eb\x9b2J\u2066c"
ON_WORKERS = """
import os, signal, threading, time
from loky.backend.queues import Queue
from natkey_dagster.cli import main
from natkey_dagster.pipeline.engine.workers import Workers

def lingering(*semaphores, feed=Queue._feed):
    feed(*semaphores)
    time.sleep(0.3)

@main.app.command()
def work(interrupt: bool = False):
    Queue._feed = lingering
    with Workers(2) as workers:
        for _ in workers.run([os.getpid] * 4):
            if interrupt:
                try:
                    os.killpg(0, signal.SIGINT)
                finally:
                    time.sleep(0.5)
                    raise RuntimeError("Query interrupted")
    assert threading.active_count() == 1, "a thread still holds semaphores"

main.main()
"""

INTERRUPTED = """
import duckdb, os, signal, threading, time
from natkey_dagster.cli import main
from natkey_dagster.pipeline import running

LONG = "SELECT max(hash(range)) FROM range(100000000000)"

def work(*_):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    {}

signal.signal(signal.SIGINT, signal.default_int_handler)
running.run_partition = work
main.main()
"""


@pytest.mark.parametrize("options", [[], ["--format", "jsonl"]])
def test_controls_and_overrides_do_not_reach_the_terminal(natkey, tmp_path, options):
    (tmp_path / "t.jsonl").write_text(json.dumps({"caption": TEXT, "rows": [[TEXT]]}))
    result = natkey("tables", "t.jsonl", *options)
    assert result.out.replace("\n", "").isprintable()
    if options:
        assert result.records[0]["rows"] == [[TEXT]]


def test_nor_do_they_in_a_message(capsys):
    say(TEXT)
    assert capsys.readouterr().err == "a\ufffdb\ufffd2J\ufffdc\n"


@pytest.mark.parametrize(("options", "code"), [([], 0), (["--interrupt"], 130)])
def test_workers_end_without_a_traceback_or_a_warning(options, code):
    command = [sys.executable, "-c", ON_WORKERS, "work", *options]
    result = subprocess.run(command, capture_output=True, start_new_session=True, check=False)
    assert (result.returncode, result.stderr) == (code, b"")


@pytest.mark.parametrize("work", ["time.sleep(60)", "duckdb.execute(LONG)"])
def test_ctrl_c_ends_a_recorded_run_without_a_traceback(tmp_path, work):
    command = [sys.executable, "-c", INTERRUPTED.format(work), "run", DUMP, "--home", tmp_path]
    result = subprocess.run(command, capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (130, b"")
