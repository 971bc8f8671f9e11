from datetime import date

import pytest

from natkey_dagster.dumps.names import parse_name

DAY = date(2026, 12, 1)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("enwiki-2026-12-01-p10p1400.xml.bz2", ("enwiki", DAY)),
        ("enwiki-2026-12-01-p7r20200101r20200102.xml.bz2", ("enwiki", DAY)),
        ("dewiki-20261201-pages-meta-history3.xml-p1p9.7z", ("dewiki", DAY)),
        ("some/folder/frwiktionary-20261201-pages-meta-hist-incr.xml.bz2", ("frwiktionary", DAY)),
        ("zh_min_nanwiki-history.xml.xz", ("zh_min_nanwiki", None)),
        ("enwiki-latest-pages-articles1.xml-p020200101p020200102.bz2", ("enwiki", None)),
        ("enwiki-20261301-pages-articles.xml", ("enwiki", None)),
        ("Wikipedia-20261201093000.xml", (None, DAY)),
        ("export-2026-12-01.xml", (None, DAY)),
    ],
)
def test_parse_name(name, expected):
    assert parse_name(name) == expected
