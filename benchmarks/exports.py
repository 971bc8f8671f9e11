"""Whether independent tools accept the CSVW and the triples exported from real dumps.

python benchmarks/exports.py $NATKEY_DATA/dumps/history/dsbwiki-history.xml.xz
"""

import argparse
import sys
import tempfile
from pathlib import Path

from csvw import CSVW
from rdflib import Graph

from natkey_dagster import run
from natkey_dagster.outputs.exports.formats import FORMATS, export
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.store.home import Home


def check(dump: Path, folder: Path) -> bool:
    run(dump, home=folder / "home", workers=1)
    selection = Selection.of(Home.at(folder / "home"))
    tables, triples = (export(selection, folder, FORMATS[name]) for name in ("csvw", "ntriples"))
    described = [CSVW(str(path), validate=True) for path in folder.glob("csv/*.json")]
    valid = sum(each.is_valid for each in described)
    keyed = sum(bool(each.tables[0].tableSchema.primaryKey) for each in described)
    loaded = len(Graph().parse(folder / "triples.nt"))
    print(f"{dump.name}: {valid:,} of {tables:,} tables valid, {keyed:,} with a primaryKey")
    print(f"  {loaded:,} of {triples:,} triples loaded")
    return (valid, loaded) == (tables, triples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path, nargs="+")
    passed = True
    for dump in parser.parse_args().dumps:
        with tempfile.TemporaryDirectory() as folder:
            passed &= check(dump, Path(folder))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
