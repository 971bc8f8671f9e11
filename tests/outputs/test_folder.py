import signal
import subprocess
import sys

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.outputs.folder import RECORD, filling

STOPPED = """
import os, sys, pathlib
from natkey_dagster.cli import main
from natkey_dagster.outputs.folder import filling

@main.app.command()
def write(folder: pathlib.Path, number: int):
    with filling(folder, ["csv"]) as scratch:
        (scratch / "csv").mkdir()
        os.kill(os.getpid(), number)

main.main()
"""


def fill(folder, *names):
    with filling(folder, ["csv"]) as scratch:
        (scratch / "csv").mkdir()
        for name in names:
            (scratch / "csv" / name).write_text("natkey's")


def inside(folder):
    return {path.name for path in folder.iterdir()}


def test_a_users_files_inside_an_output_folder_stay(tmp_path):
    fill(tmp_path, "a.csv", "b.csv")
    (tmp_path / "csv/notes").mkdir()
    for name in ("my list.csv", "notes/b.csv"):
        (tmp_path / "csv" / name).write_text("mine")
    fill(tmp_path, "a.csv")
    assert inside(tmp_path / "csv") == {"a.csv", "my list.csv", "notes"}
    with pytest.raises(InputError, match=r"my list\.csv exists"):
        fill(tmp_path, "my list.csv")
    assert (tmp_path / "csv/my list.csv").read_text() == "mine"
    assert inside(tmp_path) == {"csv", RECORD}
    assert inside(tmp_path / "csv/notes") == {"b.csv"}


def test_a_file_that_was_edited_is_the_users(tmp_path):
    fill(tmp_path, "a.csv", "b.csv")
    (tmp_path / "csv/b.csv").write_text("natkey's, mended")
    with pytest.raises(InputError, match=r"b\.csv exists"):
        fill(tmp_path, "b.csv")
    fill(tmp_path, "c.csv")
    assert inside(tmp_path / "csv") == {"b.csv", "c.csv"}


def test_a_record_that_names_only_the_folder_covers_only_natkeys_names(tmp_path):
    (tmp_path / "csv").mkdir()
    (tmp_path / RECORD).write_text("ATTRIBUTION.txt\ncsv")
    for name in ("xxwiki-1-1-0.csv", "xxwiki-2-5-0.csv", "mine.csv"):
        (tmp_path / "csv" / name).touch()
    fill(tmp_path, "xxwiki-1-1-0.csv")
    assert inside(tmp_path / "csv") == {"xxwiki-1-1-0.csv", "mine.csv"}


def stop(folder, number):
    command = [sys.executable, "-c", STOPPED, "write", folder, str(int(number))]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_terminated_command_leaves_nothing(tmp_path):
    result = stop(tmp_path / "out", signal.SIGTERM)
    assert (result.returncode, result.stderr, inside(tmp_path)) == (143, "", set())


def test_what_a_killed_command_left_goes_but_not_what_a_running_one_writes(tmp_path):
    stop(tmp_path, signal.SIGKILL)
    with filling(tmp_path, ["a.txt"]) as scratch:
        fill(tmp_path, "a.csv")
        (scratch / "a.txt").touch()
    assert inside(tmp_path) == {"a.txt", "csv", RECORD}
