"""Dumps in a home, once their wiki hides something that they show."""

import bz2
import datetime
import gzip

from natkey_dagster import run
from natkey_dagster.pipeline.ingest.arrivals import waiting_dumps
from natkey_dagster.pipeline.ingest.fetching import fetch_dump
from tests.dumps.test_fetching import publish, sums
from tests.wikis import Edit, cups, files_with, lakes, write_dump

LIBEL = Edit(1, 1, lakes().replace("Mere", "Scoundrel"))
MENDED = [Edit(1, 2, lakes()), Edit(1, 3, lakes(5))]


def fetch_and_run(server, home, month, *edits):
    xml = write_dump(home.root.with_name("dump.xml"), edits).read_bytes()
    files = {f"testwiki-2026-0{month}-01-p1p9.xml.bz2": bz2.compress(xml)}
    folder = f"/other/mediawiki_content_history/testwiki/2026-0{month}-01/xml/bzip2/"
    publish(server, folder, files | {"SHA256SUMS": sums(files)})
    (dump,) = fetch_dump(home, "testwiki", date=datetime.date(2026, month, 1))
    run(dump.files, home=home.root, workers=1)
    return dump.files[0]


def test_only_a_fetched_dump_that_shows_erased_text_is_deleted(server, home, capsys):
    own = write_dump(home.dumps / "testwiki/2026-01-15/mine.xml", [LIBEL, *MENDED])
    run(own, home=home.root, date="2026-01-15", workers=1)
    clean = [fetch_and_run(server, home, month, *MENDED) for month in (3, 4)]
    assert f"{own} may show" in capsys.readouterr().err
    fetch_and_run(server, home, 2, LIBEL, *MENDED)
    own.unlink()
    assert files_with("Scoundrel", home.root) == []
    assert ([path.exists() for path in clean], waiting_dumps(home)) == ([True, True], {})


def test_any_dump_that_hides_text_takes_away_those_that_show_it(server, home, tmp_path):
    fetch_and_run(server, home, 2, LIBEL, *MENDED)
    kept = Edit(2, 4, cups())
    named = [
        write_dump(home.dumps / f"testwiki/2026-02-02/testwiki-named-p{page}.xml.gz", edits)
        for page, edits in enumerate([[LIBEL], MENDED, [kept]])
    ]
    for path in named:
        path.write_bytes(gzip.compress(path.read_bytes()))
    run(named, home=home.root, date="2026-02-02", workers=1)
    later = write_dump(tmp_path / "later.xml", [LIBEL._replace(text=None)])
    run(later, home=home.root, date="2026-02-03", workers=1)
    assert files_with("Scoundrel", home.root) == []
    assert [path.exists() for path in named] == [False, True, True]
