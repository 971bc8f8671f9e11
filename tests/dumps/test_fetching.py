import hashlib
import json
import random
import shutil
import time
from datetime import date
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from natkey_dagster.cli.fetch import app
from natkey_dagster.dumps.kinds import Kind
from natkey_dagster.dumps.manifest import ListedFile, is_whole
from natkey_dagster.dumps.web import ATTEMPTS, FetchError
from natkey_dagster.errors import InputError
from natkey_dagster.pipeline.ingest.fetching import arrived_dumps, fetch_dump, fetch_increments

DAY = date(2026, 12, 1)
FOLDER = "/other/mediawiki_content_history/xxwiki/2026-12-01/xml/bzip2/"
FILES = {f"xxwiki-{DAY}-p{n}p{n}.xml.bz2": random.Random(n).randbytes(9000) for n in (1, 2)}
FIRST, SECOND = FILES


def sums(files, algorithm="sha256"):
    lines = (
        f"{hashlib.new(algorithm, body).hexdigest()}  {name}\n" for name, body in files.items()
    )
    return "".join(lines).encode()


def publish(server, folder, files):
    server.files |= {folder + name: body for name, body in files.items()}


def publish_day(server, day, status=b"done:all"):
    stem = f"xxwiki-202612{day:02}"
    files = {
        f"{stem}-pages-meta-hist-incr.xml.bz2": b"new",
        f"{stem}-stubs-meta-hist-incr.xml.gz": b"",
    }
    extras = {f"{stem}-md5sums.txt": sums(files, "md5"), "status.txt": status}
    publish(server, f"/other/incr/xxwiki/202612{day:02}/", files | extras)


def publish_legacy(server, day, status):
    stem = f"xxwiki-{day}-pages-articles-multistream"
    files = {f"{stem}.xml.bz2": b"articles", f"{stem}-index.txt.bz2": b"index"}
    listed = {
        name: {"size": len(body), "url": "/../elsewhere", "sha1": hashlib.sha1(body).hexdigest()}
        for name, body in files.items()
    }
    jobs = {
        "articlesmultistreamdump": {"status": status, "files": listed},
        "metahistorybz2dump": {"status": "waiting"},
    }
    manifest = json.dumps({"jobs": jobs}).encode()
    publish(server, f"/xxwiki/{day}/", files | {"dumpstatus.json": manifest})


@pytest.fixture
def mirror(server):
    publish(server, FOLDER, FILES | {"SHA256SUMS": sums(FILES)})
    return server


def gets(server, name):
    return [h.get("Range") for verb, path, h in server.requests if verb == "GET" and name in path]


def contents(dump):
    return {path.name: path.read_bytes() for path in dump.files}


def test_the_newest_finished_export_is_fetched_once(mirror, home, capsys):
    publish(mirror, FOLDER.replace("2026-12", "2027-01"), {"unfinished.xml.bz2": b""})
    (dump,) = fetch_dump(home, "xxwiki")
    assert "2 of 2 files to fetch, 18.0 kB" in capsys.readouterr().err
    assert contents(dump) == FILES
    assert dump == ("xxwiki", DAY, [home.dumps / "xxwiki" / str(DAY) / f for f in FILES], True)
    assert fetch_dump(home, "xxwiki") == arrived_dumps(home) == [dump]
    assert gets(mirror, FIRST) == [None]
    assert all("operator@example.org" in headers["User-Agent"] for *_, headers in mirror.requests)


def test_broken_connections_resume_for_as_long_as_they_advance(mirror, home):
    mirror.faults[FOLDER + FIRST] = ["break"] * 8
    assert contents(*fetch_dump(home, "xxwiki")) == FILES
    assert gets(mirror, FIRST) == [None, *(f"bytes={n}000-" for n in range(1, 9))]


def test_a_server_without_ranges_starts_over(mirror, home):
    mirror.faults[FOLDER + FIRST] = ["break", "no ranges"]
    assert contents(*fetch_dump(home, "xxwiki")) == FILES
    assert len(gets(mirror, FIRST)) == 2


def test_retry_after_is_obeyed(mirror, home, waits):
    later = formatdate(time.time() + 600, usegmt=True)
    mirror.faults[FOLDER + FIRST] = [
        (429, {"Retry-After": 7}),
        (503, {"Retry-After": later}),
        (502,),
    ]
    assert contents(*fetch_dump(home, "xxwiki")) == FILES
    assert waits == [7, pytest.approx(600, abs=120), 4]


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        (["break"] + [(429,)] * ATTEMPTS, "HTTP 429, 6 times"),
        (["break", (429, {"Retry-After": 86400})], "come back in 86400 s"),
        (["break", (403,)], "HTTP 403"),
    ],
)
def test_a_failed_fetch_does_not_arrive_and_the_next_resumes(mirror, home, faults, cause):
    mirror.faults[FOLDER + SECOND] = list(faults)
    with pytest.raises(FetchError, match=f"{SECOND}.*{cause}"):
        fetch_dump(home, "xxwiki")
    assert arrived_dumps(home) == []
    assert contents(*fetch_dump(home, "xxwiki")) == FILES
    assert gets(mirror, SECOND)[-1] == "bytes=1000-"


def test_a_bad_checksum_is_tried_again_then_refused(mirror, home):
    mirror.faults[FOLDER + FIRST] = ["corrupt"]
    mirror.faults[FOLDER + SECOND] = ["corrupt"] * 2
    with pytest.raises(FetchError, match=f"{SECOND} does not match the sha256 checksum"):
        fetch_dump(home, "xxwiki")
    assert {path.name for path in home.dumps.glob("xxwiki/*/*")} == {FIRST, "SHA256SUMS"}


def test_nothing_is_fetched_without_room_or_in_a_dry_run(mirror, home, monkeypatch):
    assert fetch_dump(home, "xxwiki", dry_run=True) == []
    assert not home.root.exists()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=17_000))
    with pytest.raises(FetchError, match=r"needs 18\.0 kB, and its disk has 17\.0 kB free"):
        fetch_dump(home, "xxwiki")
    assert gets(mirror, ".bz2") == []


@pytest.mark.parametrize(
    "name", ["../../../../a.xml", "{tmp}/a.xml", "..\\a.xml", "..", "a\x1b.xml"]
)
def test_a_manifest_cannot_write_outside_the_home(mirror, home, tmp_path, name):
    publish(mirror, FOLDER, {"SHA256SUMS": sums(FILES | {name.format(tmp=tmp_path): b"x"})})
    with pytest.raises(InputError, match="not a plain file name"):
        fetch_dump(home, "xxwiki")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("contact", ["", "nobody", "a@example.org\r\nX: y"])
def test_a_contact_is_required(mirror, home, monkeypatch, contact):
    monkeypatch.delenv("NATKEY_CONTACT")
    with pytest.raises(InputError, match="contact"):
        fetch_dump(home, "xxwiki", contact=contact)
    assert mirror.requests == []


def test_two_exports_of_one_date_are_both_kept(mirror, home):
    current = {FIRST: b"newest revisions"}
    publish(mirror, FOLDER.replace("history", "current"), current | {"SHA256SUMS": sums(current)})
    for kind in (Kind.history, Kind.current) * 2:
        fetch_dump(home, "xxwiki", kind)
    assert [contents(dump) for dump in arrived_dumps(home)] == [FILES, current]


def test_a_legacy_dump_needs_its_job_done(server, home):
    publish_legacy(server, "20261201", "done")
    publish_legacy(server, "20261220", "in-progress")
    (dump,) = fetch_dump(home, "xxwiki", Kind.legacy_current)
    assert contents(dump) == {"xxwiki-20261201-pages-articles-multistream.xml.bz2": b"articles"}
    assert arrived_dumps(home) == [dump]
    assert is_whole(dump.files)
    with pytest.raises(FetchError, match="no finished legacy dump"):
        fetch_dump(home, "xxwiki", Kind.legacy)


def test_increments_fill_the_days_since_the_whole_dump(mirror, home, capsys):
    fetch_dump(home, "xxwiki")
    for day in (1, 2, 4):
        publish_day(mirror, day)
    publish_day(mirror, 5, b"running")
    days = fetch_increments(home, "xxwiki")
    assert [dump.date.day for dump in days] == [1, 2, 4], "with the twelve hours after the export"
    assert {(len(dump.files), dump.complete) for dump in days} == {(1, False)}
    assert "lacks 1 of the days" in capsys.readouterr().err
    assert [dump for dump in arrived_dumps(home) if not dump.complete] == days
    assert not is_whole(days[0].files)
    assert fetch_increments(home, "xxwiki") == []
    publish_day(mirror, 3, b"done\n")
    assert [dump.date.day for dump in fetch_increments(home, "xxwiki")] == [3]


def test_a_new_wiki_starts_with_the_newest_day(server, home):
    for day in (1, 2):
        publish_day(server, day)
    assert [dump.date.day for dump in fetch_increments(home, "xxwiki")] == [2]


def test_a_copied_folder_arrives_once_every_file_is_right(home, monkeypatch):
    folder = home.dumps / "xxwiki" / str(DAY) / "xml" / "bzip2"
    folder.mkdir(parents=True)
    (home.dumps / "xxwiki" / "not-a-date").mkdir()
    steps = [
        (FIRST, FILES[FIRST]),
        ("SHA256SUMS", b"hal"),
        ("SHA256SUMS", sums(FILES)),
        (SECOND, b""),
    ]
    for name, content in steps:
        (folder / name).write_bytes(content)
        assert arrived_dumps(home) == []
    assert not is_whole([folder / FIRST, folder / SECOND])
    (folder / SECOND).write_bytes(FILES[SECOND])
    (dump,) = arrived_dumps(home)
    assert dump.complete
    assert is_whole(dump.files[::-1])
    assert not is_whole(dump.files[:1])
    assert not is_whole([])
    monkeypatch.delattr(ListedFile, "digest_of")
    assert arrived_dumps(home) == [dump]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("xxwiki-2026-12-01-p10p90.xml.7z xxwiki-2026-12-01-p91r5r800.xml.7z", True),
        ("Wikipedia-20261201093000.xml", False),
        ("xxwiki-20261201-pages-meta-history.xml", False),
        ("xxwiki-2026-12-01-p7p7.xml", False),
        ("xxwiki-2026-12-01-p500000p900000.xml.bz2", False),
        ("xxwiki-2026-12-01-p1p90.xml.bz2 xxwiki-2026-12-01-p70000p90000.xml.bz2", False),
        ("xxwiki-2026-12-01-p1p90.xml.bz2 xxwiki-2026-11-01-p91p99.xml.bz2", False),
    ],
)
def test_a_users_own_checksums_do_not_make_a_dump_whole(home, names, expected):
    folder = home.dumps / "xxwiki" / str(DAY)
    folder.mkdir(parents=True)
    files = dict.fromkeys(names.split(), b"pages")
    for name, content in (files | {"SHA256SUMS": sums(files)}).items():
        (folder / name).write_bytes(content)
    (dump,) = arrived_dumps(home)
    assert dump.complete == is_whole(dump.files) == expected


@pytest.mark.parametrize(
    "words", [["xxwiki"], ["--date", "20261201", "xxwiki"], ["dump", "xxwiki"]]
)
def test_the_command_prints_the_files(mirror, home, words):
    result = CliRunner().invoke(app, [*words, "--mirror", mirror.url, "--home", str(home.root)])
    assert result.stdout.split() == [str(path) for path in arrived_dumps(home)[0].files]
