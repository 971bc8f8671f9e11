import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest

from benchmarks.data import DATA
from benchmarks.labels import keys
from benchmarks.labels.pointers import Pointer
from natkey_dagster.tables.table import Table


def records(part):
    path = Path(keys.__file__).with_name(f"keys-{part}.jsonl")
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def pages(part):
    pointers = map(Pointer.of, records(part))
    return {keys.page_of(Table([], id=p.id, page_title=p.page_title or "")) for p in pointers}


def test_no_held_out_page_is_in_another_part():
    assert len(pages("held-out") & keys.held_out_pages()) > 300
    others = pages("development") | pages("training")
    assert not others & keys.held_out_pages()


def test_a_table_that_is_gone_or_has_another_width_is_skipped(tmp_path):
    labels = records("training")
    kept, widened = [each for each in labels if "id" in each][:2]
    for file in {each["file"] for each in labels}:
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        module = {".bz2": bz2, ".gz": gzip, ".xz": lzma}[Path(file).suffix]
        empty = b"<mediawiki><siteinfo></siteinfo></mediawiki>" if ".xml" in file else b""
        (tmp_path / file).write_bytes(module.compress(empty))
    with gzip.open(tmp_path / kept["file"], "wt") as stream:
        for label, width in (kept, kept["width"]), (widened, widened["width"] + 1):
            print(json.dumps({"id": label["id"], "rows": [["x"] * width]}), file=stream)
    (found,), skipped = keys.load_keys("training", tmp_path)
    assert skipped == len(labels) - 1
    assert found.table.global_keys == kept["global_keys"]
    assert found.table.local_keys == kept["local_keys"]


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the data folder")
def test_the_readers_still_find_nearly_all_labelled_tables():
    labels, skipped = keys.load_keys("development")
    assert skipped < 0.03 * len(labels)
    assert all(label.table.subject_column is None for label in labels)
