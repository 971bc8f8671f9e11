"""Small wikis and dumps for tests."""

import bz2
import datetime
import gzip
import random
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import polars as pl

from natkey_dagster import connect
from natkey_dagster.store.views import views

START = datetime.datetime(2026, 1, 1)
LAKES = ["Mere", "Tarn", "Loch Ard", "Blea Water", "Dubh Loch", "Llyn Du", "Pool", "Broad", "Lough"]


class Edit(NamedTuple):
    page_id: int
    revision_id: int
    text: str | None
    title: str = ""
    hour: int | None = None
    comment: str | None = ""
    namespace: int = 0
    redirect: str = ""


def wikitable(header, rows):
    lines = ['{| class="wikitable"', "! " + " !! ".join(header)]
    lines += ["|-\n| " + " || ".join(map(str, row)) for row in rows]
    return "\n".join([*lines, "|}\n"])


def lakes(count=4, depth=10):
    rows = [(f"[[{name}]]", depth + at % 2, "fresh") for at, name in enumerate(LAKES[:count])]
    return wikitable(["Lake", "Depth", "Water"], rows)


def cups(count=4):
    rows = [(2000 + year, ["Owls", "Larks"][year % 2]) for year in range(count)]
    return wikitable(["Year", "Winner"], rows)


def write_dump(path, edits, dbname="testwiki"):
    """Each edit gets its own page element. Unless it says otherwise, revision n is at hour n."""
    pages = []
    for page_id, revision_id, text, title, hour, comment, namespace, redirect in edits:
        time = START + datetime.timedelta(hours=revision_id if hour is None else hour)
        body = '<text deleted="deleted"/>' if text is None else f"<text>{escape(text)}</text>"
        if comment is None:
            body = f'<comment deleted="deleted"/>{body}'
        elif comment:
            body = f"<comment>{escape(comment)}</comment>{body}"
        target = f"<redirect title={quoteattr(redirect)}/>" if redirect else ""
        pages.append(
            f"<page><title>{escape(title or f'Page {page_id}')}</title><ns>{namespace}</ns>"
            f"<id>{page_id}</id>{target}"
            f"<revision><id>{revision_id}</id><timestamp>{time.isoformat()}Z</timestamp>{body}"
            "</revision></page>\n"
        )
    head = f'<mediawiki version="0.11"><siteinfo><dbname>{dbname}</dbname></siteinfo>\n'
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(head + "".join(pages) + "</mediawiki>\n", encoding="utf-8")
    return path


def random_edits(seed, pages=4, edits=40):
    """Tables are added, grown, changed, moved and removed; pages blanked, reverted and hidden."""
    dice = random.Random(seed)
    states = {page: [[]] for page in range(1, pages + 1)}
    result = []
    for revision_id in range(1, edits + 1):
        page = dice.randint(1, pages)
        tables = list(states[page][-1])
        at = dice.randrange(len(tables) or 1)
        match dice.choice(["add", "grow", "grow", "shuffle", "remove", "blank", "revert", "hide"]):
            case "grow" if tables:
                tables[at] = (tables[at][0], tables[at][1] + 1)
            case "shuffle":
                dice.shuffle(tables)
            case "remove" if tables:
                del tables[at]
            case "blank":
                tables = []
            case "revert":
                tables = dice.choice(states[page])
            case "hide":
                result.append(Edit(page, revision_id, None))
                continue
            case _:
                tables.insert(at, (dice.choice([lakes, cups]), dice.randint(2, 5)))
        states[page].append(tables)
        text = f"Edit {revision_id}.\n" + "".join(make(size) for make, size in tables)
        result.append(Edit(page, revision_id, text))
    return result


def sql(home, statement):
    with connect(home) as database:
        return database.execute(statement).fetchall()


def everything(home, leave_out=("table_ids",)):
    """The rows of every view, without the numbers of loads."""
    with connect(home) as database:
        return {
            name: database.execute(
                f"SELECT COLUMNS(lambda c: c <> 'load') FROM {name} ORDER BY ALL"
            ).fetchall()
            for name, view in views().items()
            if not view.is_macro and name not in leave_out
        }


def files_with(word, home):
    """The home's files that hold a word in any case. NumPy's text has zeros between letters."""
    files = (path for path in home.rglob("*") if path.is_file())
    word = word.lower().encode()
    return [path for path in files if word in _unpacked(path).replace(b"\0", b"").lower()]


def _unpacked(path):
    if path.suffix == ".parquet":
        return repr(pl.read_parquet(path, glob=False).to_dicts()).encode()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    unpack = {".gz": gzip.decompress, ".bz2": bz2.decompress}.get(path.suffix, bytes)
    return unpack(path.read_bytes())
