"""Export the facts of dumps as a user would, load them with rdflib, and draw a sample to judge.

    python -m benchmarks.relations.facts FOLDER

No table of these dumps was labelled or looked at for the shipped model. Each is read into a home
of its own in FOLDER. Every fact is printed with its page, its headers and its row.
"""

import argparse
import random
from pathlib import Path

from rdflib import Graph, Literal

import natkey_dagster as natkey
from benchmarks.data import DATA
from natkey_dagster.outputs.exports.formats import FORMATS, SURE, export
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.store.home import Home

SAMPLES = {
    "current/enwiki-mixed-2015.xml.bz2": 130,
    "current/enwiki-sports-2016.xml.xz": 35,
    "current/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2": 20,
    "current/enwiki-recent-articles.xml.xz": 15,
    "history/ganwiki-history.xml.xz": 10,
}
EXPORTED = """
    SELECT page_title, table_id, row_index, subject, relation, object, probability
    FROM facts WHERE probability >= $1 ORDER BY ALL
"""
ROW = """
    SELECT string_agg(left(column_name, 12) || ': ' || left(text, 30), ' | ' ORDER BY column_index)
    FROM table_cells WHERE table_id = $1 AND is_current AND row_index = $2 AND column_index < 8
"""


def loaded(home, folder):
    count = export(Selection.of(Home.at(home)), folder, FORMATS["ntriples"])
    graph = Graph().parse(folder / "triples.nt")
    ill_typed = sum(isinstance(own, Literal) and bool(own.ill_typed) for own in graph.objects())
    return f"{len(graph):,} of {count:,} triples loaded, {ill_typed} ill-typed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for dump, size in SAMPLES.items():
        home = folder / Path(dump).name
        wiki = Path(dump).name.partition("-")[0]
        natkey.run(DATA / "dumps" / dump, home=home, wiki=wiki, refresh=True, workers=1)
        with natkey.connect(home) as database:
            facts = database.execute(EXPORTED, [SURE]).fetchall()
            print(f"# {dump}: {len(facts):,} facts; {loaded(home, home / 'export')}")
            for title, table, row, *fact in random.Random(0).sample(facts, min(size, len(facts))):
                (cells,) = database.execute(ROW, [table, row]).fetchone()
                print(*(str(own).rpartition("/")[2] for own in fact), f"[{title}]", cells)


if __name__ == "__main__":
    main()
