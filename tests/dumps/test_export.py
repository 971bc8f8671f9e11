import bz2
import gzip
import lzma
import pickle
import random
import tracemalloc
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import py7zr
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natkey_dagster.dumps import export
from natkey_dagster.dumps.export import is_dump, read_batches, read_pages, read_site
from natkey_dagster.errors import InputError

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="de">
<siteinfo><dbname>dewiki</dbname><base>https://wiki.example/Start</base><namespaces>
<namespace key="0"/><namespace key="6">Datei</namespace></namespaces></siteinfo>
"""
NOON = 1577880000


def revision(number, text="", body=None):
    body = f"<text>{escape(text)}</text>" if body is None else body
    time = "<timestamp>2020-01-01T12:00:00Z</timestamp>"
    return f"<revision><id>{number}</id><parentid>-1</parentid>{time}{body}</revision>\n"


def page(number, *revisions, namespace=0):
    head = f"<title>Page &amp; {number}</title><ns>{namespace}</ns><id>{number}</id>"
    return f"<page>{head}\n{''.join(revisions)}</page>\n"


def dump(*pages):
    return f"{HEAD}{''.join(pages)}</mediawiki>\n".encode()


def write(folder, xml, suffix=""):
    path = folder / f"dewiki.xml-p1p9{suffix}"
    if suffix == ".7z":
        with py7zr.SevenZipFile(path, "w") as archive:
            archive.writestr(xml, "dewiki.xml")
    else:
        compress = {".bz2": bz2.compress, ".gz": gzip.compress, ".xz": lzma.compress, "": bytes}
        halves = xml[: len(xml) // 2], xml[len(xml) // 2 :]  # as two streams
        path.write_bytes(b"".join(map(compress[suffix], halves)))
    return path


def flat(path, size=export.BATCH_SIZE):
    pages = (page for batch in read_batches(path, size) for page in batch.pages())
    return [(p.id, p.title, r.id, r.text) for p in pages for r in p.revisions]


def noisy_dump():
    rng = random.Random(0)
    return dump(*(page(n, revision(n, rng.randbytes(3000).hex())) for n in range(1, 60)))


SUFFIXES = ["", ".bz2", ".gz", ".xz", ".7z"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_compression_gives_the_same_batches(tmp_path, suffix):
    path = write(tmp_path, noisy_dump(), suffix)
    batches = list(read_batches(path, 50_000))
    plain = read_batches(write(tmp_path, noisy_dump()), 50_000)
    assert [batch.xml for batch in batches] == [batch.xml for batch in plain]
    assert [page.id for batch in batches for page in batch.pages()] == list(range(1, 60))
    assert sum(batch.progress for batch in batches) == pytest.approx(path.stat().st_size, rel=0.01)
    assert is_dump(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("kept", [0, 0.3, 0.8, 0.999])
def test_a_truncated_file_is_refused(tmp_path, suffix, kept):
    path = write(tmp_path, noisy_dump(), suffix)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=path.name):
        flat(path)


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_a_flipped_byte_or_a_wrong_suffix_is_refused(tmp_path, suffix):
    path = write(tmp_path, noisy_dump(), suffix)
    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) * 3 // 4] ^= 0x55
    for content in (damaged, noisy_dump()):
        path.write_bytes(content)
        with pytest.raises(InputError, match=path.name):
            flat(path)


def test_site(tmp_path):
    site = read_site(write(tmp_path, b"\xef\xbb\xbf<?xml version='1.0'?>\n<!-- x -->" + dump()))
    assert site == ("dewiki", "de", {0: "", 6: "Datei"}, "https://wiki.example/Start")
    assert read_site(write(tmp_path, b"<mediawiki></mediawiki>")) == ("", "", {}, "")
    assert flat(write(tmp_path, dump())) == []


def test_other_files_are_not_dumps(tmp_path):
    path = write(tmp_path, b"<html><mediawiki>")
    assert not is_dump(path)
    with pytest.raises(InputError, match="not MediaWiki export XML"):
        flat(path)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<text> a &lt;b&gt; &amp;amp; &#228;\n</text>", " a <b> &amp; ä\n"),
        ("<text> </text>", " "),
        ("<text>a<![CDATA[<b>]]>c</text>", "a<b>c"),
        ('<text bytes="0"/>', ""),
        ("<text></text>", ""),
        ('<text deleted="deleted"/>', None),
        ('<text bytes="12"/>', None),
        ('<text bytes="-1"/>', None),
        ("", None),
        ("<model>css</model><text>a {}</text>", ""),
        ("<content><model>json</model><text>slot</text></content><text>main</text>", "main"),
        ('<contributor><id>-1</id></contributor><comment deleted=""/><x:y/><text>a</text>', "a"),
    ],
)
def test_revision_text(tmp_path, body, text):
    (read,) = read_pages(write(tmp_path, dump(page(1, revision(7, body=body)))))
    assert read[:3] == (1, "Page & 1", 0)
    assert [each[:4] for each in read.revisions] == [(7, NOON, text, "")]


def test_namespaces_and_repeated_pages(tmp_path):
    old = f"<page><title>Datei:A</title><id>3</id>{revision(4)}</page>"
    pages = page(1, revision(1)), page(2, revision(2), namespace=6), page(1, revision(3)), old
    path = write(tmp_path, dump(*pages))
    assert [each.id for each in read_pages(path)] == [1, 1]
    assert [each.id for each in read_pages(path, {6})] == [2, 3]


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.text("aä<&\n😀 ", max_size=300), max_size=6), max_size=6),
    st.integers(1, 3000),
)
def test_any_cut_gives_what_another_parser_reads(tmp_path_factory, texts, size):
    xml = dump(*(page(n, *map(revision, range(9), each)) for n, each in enumerate(texts)))
    expected = [
        (int(p.findtext("{*}id")), p.findtext("{*}title"), int(r[0].text), r.findtext("{*}text"))
        for p in ElementTree.fromstring(xml).iterfind("{*}page")
        for r in p.iterfind("{*}revision")
    ]
    assert flat(write(tmp_path_factory.mktemp("cut"), xml), size) == expected


def test_a_long_page_spans_batches_of_bounded_size(tmp_path):
    path = write(tmp_path, dump(page(1, *(revision(n, "x" * 500) for n in range(100)))))
    batches = list(read_batches(path, 5000))
    assert len(batches) > 10
    assert max(len(batch.xml) for batch in batches) < 5200


@pytest.mark.parametrize("size", [100, 350, 1000, 100_000])
@pytest.mark.parametrize(
    "bad",
    [
        revision(9, body="<text>a</txet>"),
        revision(9, body="<text>a<br/>b</text>"),
        revision(9, "\0"),
        revision(9, "INVALID"),
        revision("nine"),
        revision(2**70),
        revision(9).replace("2020-01", "2020-13"),
    ],
)
def test_a_worker_names_the_file_line_and_last_good_page(tmp_path, bad, size):
    good = [revision(n, "a\nb") for n in range(4)]
    xml = dump(page(1, *good), page(2, *good), page(3, *good, bad), page(4, *good))
    line = xml[: xml.index(bad.encode())].count(b"\n") + 1
    path = write(tmp_path, xml.replace(b"INVALID", b"\xff"))
    with pytest.raises(InputError, match=rf"{path.name}, line {line} .* page is 'Page & 2'"):
        for batch in read_batches(path, size):
            list(pickle.loads(pickle.dumps(batch)).pages())


@pytest.mark.parametrize("size", [100, 350, 100_000])
def test_a_dump_that_stops_between_pages_is_truncated(tmp_path, size):
    xml = dump(page(1, revision(1)), page(2, *map(revision, range(2, 9))))
    with pytest.raises(InputError, match=r"truncated.*'Page & 2'"):
        flat(write(tmp_path, xml.removesuffix(b"</mediawiki>\n")), size)


@pytest.mark.parametrize("size", [100, 350, 100_000])
def test_nothing_may_follow_the_dump(tmp_path, size):
    xml = dump(page(1, revision(1)))
    with pytest.raises(InputError, match="goes on after"):
        flat(write(tmp_path, xml + xml), size)
    assert len(flat(write(tmp_path, xml + b"<!-- saved -->" + b"\n" * 2000), size)) == 1


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    xml = dump(page(1, revision(1, body="<text>&e;</text>")))
    with pytest.raises(InputError, match="entities are not expanded"):
        flat(write(tmp_path, doctype.encode() + xml))
    assert flat(write(tmp_path, xml))[0][-1] == "&e;"


@pytest.mark.parametrize("size", [300, 50_000, 10**9])
@pytest.mark.parametrize("place", range(3))
def test_an_oversized_revision_is_set_aside_in_bounded_memory(tmp_path, monkeypatch, size, place):
    monkeypatch.setattr(export, "MAX_REVISION_SIZE", 100_000)
    texts = ["x" * 8_000_000 if n == place else "y" * 90_000 for n in range(3)]
    first, long = page(1, revision(7)), page(2, *map(revision, range(3), texts))
    path = write(tmp_path, dump(first, long, page(3, revision(8))))
    tracemalloc.start()
    read = [r for batch in read_batches(path, size) for p in batch.pages() for r in p.revisions]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [each.id for each in read] == [7, 0, 1, 2, 8]
    assert [each.id for each in read if each.text is None and "limit" in each.rejected] == [place]
    assert peak < 3_000_000


def test_the_broken_dumps(shared):
    paths = sorted((shared / "data/dumps/broken").iterdir())
    assert paths
    for path in paths:
        with pytest.raises(InputError, match=rf"{path.name}, line .* last good page is '"):
            flat(path)


def test_a_7z_file_is_read_no_further_than_needed(tmp_path):
    rng = random.Random(0)
    pages = (page(n, revision(n, rng.randbytes(10_000).hex() * 20)) for n in range(20))
    path = tmp_path / "a.xml.7z"
    with py7zr.SevenZipFile(
        path, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]
    ) as archive:
        archive.writestr(dump(*pages), "a.xml")
    first, *rest = read_batches(path, 1_000_000)
    assert first.progress < path.stat().st_size / 2
    assert sum(len(list(batch.pages())) for batch in (first, *rest)) == 20


def test_a_7z_archive_must_hold_one_file(tmp_path):
    with py7zr.SevenZipFile(tmp_path / "two.7z", "w") as archive:
        archive.writestr(dump(), "a.xml")
        archive.writestr(dump(), "b.xml")
    with pytest.raises(InputError, match="holds 2 files"):
        flat(tmp_path / "two.7z")
