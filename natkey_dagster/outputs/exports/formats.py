"""An export written into a folder, with the credit that its text needs."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from natkey_dagster.outputs.exports.corpus import write_jsonl, write_parquet
from natkey_dagster.outputs.exports.csvw import write_csvw
from natkey_dagster.outputs.exports.triples import write_facts, write_triples
from natkey_dagster.outputs.folder import filling
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.pipeline.reading import KeyedHistory
from natkey_dagster.progress import track

ATTRIBUTION = "ATTRIBUTION.txt"
SURE = 0.75
_AUTHORS = "Each table names the revision that it is from. That page's history lists its authors."


class Format(NamedTuple):
    name: str
    """Of the file or folder that it writes."""
    write: Callable[[Iterable[KeyedHistory], Path], int]
    unit: str
    """What `write` counts."""
    only_current: bool
    min_probability: float = 0
    """That of the relations it holds by default. RDF has no place for a probability."""
    write_more: Callable[[Selection, Path, float], int] | None = None


FORMATS = {
    "parquet": Format("tables.parquet", write_parquet, "table versions", only_current=False),
    "jsonl": Format("tables.jsonl", write_jsonl, "table versions", only_current=False),
    "csvw": Format("csv", write_csvw, "tables", only_current=True, min_probability=SURE),
    "ntriples": Format(
        "triples.nt",
        write_triples,
        "triples",
        only_current=True,
        min_probability=SURE,
        write_more=write_facts,
    ),
}


def export(
    selection: Selection, folder: Path, form: Format, min_probability: float | None = None
) -> int:
    """Write the selected tables, and return how many of the format's unit that made."""
    least = form.min_probability if min_probability is None else min_probability
    credits = [source.attribution for source in selection.sources()]
    with filling(folder, [form.name, ATTRIBUTION]) as scratch:
        (scratch / ATTRIBUTION).write_bytes("\n".join([*credits, _AUTHORS, ""]).encode())
        histories = selection.histories(pl.col("is_current") if form.only_current else None)
        sure = (_with_relations(keyed, least) for keyed in track(histories, "Exporting tables"))
        count = form.write(sure, scratch / form.name)
        if form.write_more:
            count += form.write_more(selection, scratch / form.name, least)
        return count


def _with_relations(keyed: KeyedHistory, min_probability: float) -> KeyedHistory:
    kept = [own for own in keyed.relations if own["probability"] >= min_probability]
    return keyed._replace(relations=kept)
