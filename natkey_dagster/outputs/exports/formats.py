"""An export written into a folder, with the credit that its text needs."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from natkey_dagster.outputs.exports.corpus import write_jsonl, write_parquet
from natkey_dagster.outputs.exports.csvw import write_csvw
from natkey_dagster.outputs.exports.triples import write_triples
from natkey_dagster.outputs.folder import filling
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.pipeline.reading import KeyedHistory
from natkey_dagster.progress import track

ATTRIBUTION = "ATTRIBUTION.txt"
_AUTHORS = "Each table names the revision that it is from. That page's history lists its authors."


class Format(NamedTuple):
    name: str
    """Of the file or folder that it writes."""
    write: Callable[[Iterable[KeyedHistory], Path], int]
    unit: str
    """What `write` counts."""
    only_current: bool


FORMATS = {
    "parquet": Format("tables.parquet", write_parquet, "table versions", only_current=False),
    "jsonl": Format("tables.jsonl", write_jsonl, "table versions", only_current=False),
    "csvw": Format("csv", write_csvw, "tables", only_current=True),
    "ntriples": Format("triples.nt", write_triples, "triples", only_current=True),
}


def export(selection: Selection, folder: Path, form: Format) -> int:
    """Write the selected tables, and return how many of the format's unit that made."""
    credits = [source.attribution for source in selection.sources()]
    with filling(folder, [form.name, ATTRIBUTION]) as scratch:
        (scratch / ATTRIBUTION).write_bytes("\n".join([*credits, _AUTHORS, ""]).encode())
        histories = selection.histories(pl.col("is_current") if form.only_current else None)
        return form.write(track(histories, "Exporting tables"), scratch / form.name)
