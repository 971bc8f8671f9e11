import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from natkey_dagster.errors import InputError, NatkeyError
from natkey_dagster.keys.authors import fetch_ground_truth
from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.label_archive import load_labels, save_labels
from natkey_dagster.keys.labels import Label, LabelSet, read_labels
from natkey_dagster.tables.table import Markup

REVISION = (
    "<revision><id>{0}</id><timestamp>2020-01-0{0}T00:00:00Z</timestamp><model>wikitext</model>"
    "<text>Intro\n{{|\n! Pier !! Length\n"
    "|-\n| North || {0}\n|-\n| South || 40\n|}}</text></revision>"
)
DUMP = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><page><title>Piers</title>'
    f"<ns>0</ns><id>1</id>{REVISION.format(1)}{REVISION.format(2)}</page></mediawiki>"
)


def write(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_the_authors_format_has_its_header_column_by_column(tmp_path):
    table = {
        "sequenceFile": "Piers_123456789_-Lists__By_length.html",
        "sequenceID": 4,
        "tableID": 7,
        "title": "Piers",
        "caption": None,
        "paraBefore": None,
        "paraAfter": "After.",
        "header": ["Pier", "Name", "Size", "Length"],
        "content": [["North", "35"]],
        "globalKeys": [[0]],
        "localKeys": None,
    }
    (((label,), _),) = read_labels(write(tmp_path / "truth.json", {"tables": [table]}))
    assert (label.id, label.global_keys, label.local_keys) == ("authors/4/7", [[0]], [])
    assert label.target.version.table.header == [["Pier", "Size"], ["Name", "Length"]]
    assert label.target.version.table.section == "By length"


def test_a_history_label_is_found_in_its_dump_unless_the_grid_differs(tmp_path, capsys):
    (tmp_path / "pierwiki-history.xml").write_text(DUMP)
    address = {"dump": "pierwiki-history.xml", "page_title": "Piers", "revision_id": 1, "line": 2}
    address |= {"width": 2, "global_keys": [], "local_keys": [[0]]}
    path = write(tmp_path / "labels.jsonl", address, address | {"width": 3})
    (((label,), _),) = read_labels(path, tmp_path)
    assert (label.wiki, len(label.target.history.versions)) == ("pierwiki", 2)
    assert "skipped 1 labels" in capsys.readouterr().err
    with pytest.raises(InputError, match="--dumps"):
        list(read_labels(path))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"rows": [["a"]]}, "has neither"),
        ({"rows": [["a"]], "local_keys": [[]]}, "without columns"),
        ({"rows": [["a"]], "local_keys": [[1]]}, "indexes from 0 to 0"),
        ({"tables": [{"title": "x"}]}, "not the authors' ground truth"),
        ({"dump": "x.xml"}, "line 1 is no history label"),
        (
            dict.fromkeys(
                ["dump", "page_title", "revision_id", "line", "width", "global_keys", "local_keys"],
                1,
            ),
            "line 1 is no",
        ),
    ],
)
def test_bad_labels_name_their_file_and_cause(tmp_path, record, cause):
    with pytest.raises(InputError, match=f"bad.jsonl.*{cause}"):
        list(read_labels(write(tmp_path / "bad.jsonl", record), tmp_path))


def test_a_later_label_replaces_an_earlier_one(films):
    first = Label("films", "user", "", PredictionTarget.of(films), [[1]], [])
    second = first._replace(global_keys=[], local_keys=[[3, 2, 1, 0]])
    both = LabelSet([first]).examples() + LabelSet([second]).examples()
    assert both.keys["any"] == [{(0, 1, 2, 3)}]
    candidates = Candidates.listed(both.described, [[(1,), (0, 1, 2, 3), (0, 1, 2)]])
    assert both.is_key(candidates, "local").tolist() == [False, True, False]
    assert both.is_in_key(of_several=True).all() and not both.is_in_key(of_several=False).any()


def test_the_data_version_follows_labels_and_cells_but_not_their_order(films):
    def version(*labels):
        return LabelSet(list(labels)).examples().version

    one, other = (Label(name, "user", "", PredictionTarget.of(films), [[1]], []) for name in "ab")
    shorter = other._replace(target=PredictionTarget.of(replace(films, rows=films.rows[1:])))
    assert version(one, other) == version(other, one)
    assert (
        version(one, shorter) != version(one, other) != version(one, other._replace(global_keys=[]))
    )


def test_archived_labels_come_back_whole(films, evolving, tmp_path):
    marked = replace(films, markup=[[None, Markup(("A film",), italic=3), None, None]] * 4)
    targets = [PredictionTarget.of(marked), evolving(([["a"]], (0,)), ([["b", "a"]], (1, 0)))]
    labels = [Label(str(at), "user", "", each, [[1]], []) for at, each in enumerate(targets)]
    save_labels(tmp_path, labels)
    assert load_labels(tmp_path) == labels


def test_the_authors_file_is_kept_only_with_the_right_checksum(tmp_path):
    (tmp_path / "truth.json").write_bytes(b"{}")
    folder, checksum = tmp_path / "fetched", hashlib.sha256(b"{}").hexdigest()
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/truth.json"
        with pytest.raises(NatkeyError, match="SHA-256"):
            fetch_ground_truth(folder, url, "0" * 64)
        assert not folder.exists()
        path = fetch_ground_truth(folder, url, checksum)
        (tmp_path / "truth.json").unlink()
        assert fetch_ground_truth(folder, url, checksum).read_bytes() == path.read_bytes() == b"{}"
        server.shutdown()
