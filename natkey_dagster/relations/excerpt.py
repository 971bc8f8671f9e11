"""The part of a graph that training needs, taken in bounded memory from a file of any size.

The file is parsed once, into Parquet on disk, and that is then read a batch at a time.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.errors import LimitError
from natkey_dagster.progress import say, track
from natkey_dagster.relations import vocabulary
from natkey_dagster.relations.ranges import BARE
from natkey_dagster.relations.triples import SCHEMA, read_triples

MAX_FACTS = 2_500_000
"""Of a larger graph some subjects are kept, each with all of its facts."""
MAX_RELATIONS = 20_000
_MAX_LABELS = 20
"""Of a subject. A term that is only an object keeps one, and classes and relations keep all."""
_MAX_DEPTH = 12
"""Of the classes above a subject's own."""

_SUBJECT, _PREDICATE, _OBJECT = pl.col("subject"), pl.col("predicate"), pl.col("object")
_NOTHING = pl.DataFrame(schema=SCHEMA)


class Excerpt(NamedTuple):
    facts: pl.DataFrame
    descriptions: pl.DataFrame
    """The labels, types and schema of the terms that the facts use."""
    stated: dict[str, int]
    """For each relation, its number of facts in the whole file."""


class _Spool:
    """Statements in a folder of Parquet files."""

    def __init__(self, folder: Path, name: str) -> None:
        self._stem = folder / name
        self._parts: list[Path] = []

    def add(self, statements: pl.DataFrame) -> None:
        if statements.height:
            self._parts.append(self._stem.with_suffix(f".{len(self._parts)}"))
            statements.write_parquet(self._parts[-1], compression="lz4", statistics=False)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(part, glob=False) for part in self._parts)

    def about(
        self, terms: pl.Series, reduce: Callable[[pl.DataFrame], pl.DataFrame] = lambda same: same
    ) -> pl.DataFrame:
        """The statements whose subject is one of the terms."""
        # Polars would index the terms again for each part.
        wanted = np.append(terms.hash().unique().sort().to_numpy(), np.uint64(2**64 - 1))
        found = [_NOTHING]
        for part in self:
            subjects = part["subject"].hash().to_numpy()
            found.append(reduce(part.filter(wanted[wanted.searchsorted(subjects)] == subjects)))
        return reduce(pl.concat(found))


def read_excerpt(path: Path, ontology: Path | None = None, scratch: Path | None = None) -> Excerpt:
    """`scratch` is the folder for temporary files, which take about as much room as a .nt.gz."""
    with TemporaryDirectory(dir=scratch, prefix="graph-") as folder:
        facts, labels, types, schema = (
            _Spool(Path(folder), name) for name in ("facts", "labels", "types", "schema")
        )
        stated: Counter[str] = Counter()
        for source in filter(None, [path, ontology]):
            for batch in track(read_triples(source), f"Reading {source.name}"):
                batch = batch.filter(~vocabulary.is_bookkeeping())
                labels.add(batch.filter(_PREDICATE.is_in(vocabulary.LABEL + vocabulary.ALIAS)))
                types.add(batch.filter(_PREDICATE.is_in(vocabulary.TYPE)))
                schema.add(batch.filter(_PREDICATE.is_in(vocabulary.SCHEMA)))
                if source is path:
                    facts.add(own := batch.filter(vocabulary.is_fact()))
                    stated.update(dict(own["predicate"].value_counts().iter_rows()))
                if len(stated) > MAX_RELATIONS:
                    raise LimitError(f"{path} has over {MAX_RELATIONS:,} relations, the limit.")
        if stated.total() <= MAX_FACTS:
            kept = pl.concat([_NOTHING, *facts])
        else:
            kept = facts.about(_sampled_subjects(facts, stated))
            say(f"Keeping {kept.height:,} of {stated.total():,} facts: all those of some subjects.")
        return Excerpt(kept, _descriptions(kept, labels, types, schema), stated)


def _sampled_subjects(facts: _Spool, stated: Counter[str]) -> pl.Series:
    """Subjects in an order of chance that gives each relation about as many as any other."""
    chance = _SUBJECT.hash() / 2.0**64
    rank = chance * _PREDICATE.replace_strict(stated, return_dtype=pl.Float64)
    first = pl.DataFrame(schema={"subject": pl.String, "rank": pl.Float64})
    for part in facts:
        ranked = pl.concat([first, part.select("subject", rank=rank)])
        first = ranked.group_by("subject").min().bottom_k(MAX_FACTS // 2, by=["rank", "subject"])
    subjects = first.sort("rank", "subject")["subject"]
    sizes = subjects.to_frame().with_columns(size=pl.lit(0, pl.Int64))
    for part in facts:
        sizes = sizes.join(
            part.group_by("subject").len(), on="subject", how="left", maintain_order="left"
        ).select("subject", size=pl.col("size") + pl.col("len").fill_null(0))
    size = pl.col("size")
    return sizes.filter(size <= MAX_FACTS // 10).filter(size.cum_sum() <= MAX_FACTS)["subject"]


def _descriptions(
    facts: pl.DataFrame, labels: _Spool, types: _Spool, schema: _Spool
) -> pl.DataFrame:
    subjects, relations = facts["subject"].unique(), facts["predicate"].unique()
    typed = types.about(subjects)
    is_claim = _PREDICATE.is_in(vocabulary.DIRECT_CLAIM) & _OBJECT.is_in(relations.implode())
    found = [pl.concat([_NOTHING, *(part.filter(is_claim) for part in schema)])]
    terms = new = pl.concat([relations, typed["object"]]).unique()
    for _ in range(_MAX_DEPTH):
        if new.is_empty():
            break
        found.append(schema.about(new))
        new = found[-1].filter(~_OBJECT.is_in(terms.implode()))["object"].unique()
        terms = pl.concat([terms, new])
    terms = pl.concat([terms, found[0]["subject"]])
    objects = facts.filter(pl.col("datatype").fill_null(BARE) == BARE)["object"]
    named = [
        labels.about(terms),
        labels.about(subjects, partial(_best_labels, _MAX_LABELS)),
        labels.about(objects, partial(_best_labels, 1)),
    ]
    return pl.concat([*named, typed, *found])


def _best_labels(count: int, labels: pl.DataFrame) -> pl.DataFrame:
    place = pl.int_range(pl.len()).over("subject")
    return vocabulary.best_labels_first(labels).filter(place < count)
