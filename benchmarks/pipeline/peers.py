"""Read the tables of a dump's revisions with another library. Prints the CPU seconds.

The peers get natkey's decompression, and their imports are not counted. `decompression` is that
alone, and `bz2` the standard library's.
"""

import bz2
import json
import sys
import time
from contextlib import suppress
from pathlib import Path

import mwparserfromhell
import mwxml
import wikitextparser

from natkey_dagster.tables.compression import open_binary


def with_wikitextparser(text: str) -> None:
    for table in wikitextparser.parse(text).tables:
        with suppress(Exception):  # It fails on some real tables.
            table.data()


def with_mwparserfromhell(text: str) -> None:
    for table in mwparserfromhell.parse(text).ifilter_tags(matches=lambda tag: tag.tag == "table"):
        for cell in table.contents.ifilter_tags(matches=lambda tag: tag.tag in ("td", "th")):
            cell.contents.strip_code()


PEERS = {"wikitextparser": with_wikitextparser, "mwparserfromhell": with_mwparserfromhell}


def main(peer: str, dump: str) -> None:
    start = time.process_time()
    with bz2.open(dump) if peer == "bz2" else open_binary(Path(dump)) as stream:
        while peer not in PEERS and stream.read(1 << 20):
            pass
        for page in mwxml.Dump.from_file(stream) if peer in PEERS else ():
            for revision in page if page.namespace == 0 else ():
                PEERS[peer](revision.text or "")
    print(json.dumps(time.process_time() - start))


if __name__ == "__main__":
    main(*sys.argv[1:])
