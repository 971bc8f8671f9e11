"""What a graph takes as the object of each relation."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from natkey_dagster.relations.graph import Graph

BARE = "bare"
"""The datatype of a TSV object, which does not say whether it is an entity or a literal."""
XSD = "http://www.w3.org/2001/XMLSchema#"
ENTITY, TEXT, NUMBER, YEAR, DATE, ANY = "entity", "text", "number", "year", "date", "any"

_KINDS = {"": ENTITY, BARE: ANY, f"{XSD}gYear": YEAR, f"{XSD}date": DATE, f"{XSD}dateTime": DATE}
_NUMERIC = re.compile(r"#(.*[iI]nt(eger)?|long|decimal|double|float)$|//dbpedia\.org/datatype/")
_UNIT = re.compile(r"\(([^() ]{1,8})\)$")
_DBPEDIA_UNITS = {"μ": "m", "μ3": "m3", "μ³": "m3", "kmh": "km/h"}
_DBPEDIA_DATATYPES = {"minute": "min", "day": "day"}
"""Those whose relations' labels name another unit."""
_RARE = 0.01
_SINGLE = 1.15
"""Values per subject, on average."""


class Range(NamedTuple):
    datatype: str = BARE
    """That of most of the relation's objects; '' for entities."""
    unit: str = ""
    is_single: bool = False
    """Whether a subject seldom has two values, so that another one is a conflict."""
    has_commas: bool = True
    """Whether its values may hold one, as `Albany, New York` does. If not, one divides a list."""

    @property
    def kind(self) -> str:
        return _kind_of(self.datatype)


@cache
def _kind_of(datatype: str) -> str:
    return _KINDS.get(datatype) or (NUMBER if _NUMERIC.search(datatype) else TEXT)


def ranges_of(graph: "Graph") -> dict[str, Range]:
    """By IRI."""
    import polars as pl

    habits = graph.facts.group_by("relation").agg(
        is_single=pl.len() <= _SINGLE * pl.col("subject").n_unique(),
        has_commas=pl.col("value").unique().str.contains(", ", literal=True).mean() > _RARE,
    )
    relations = graph.relations.join(habits, on="relation", maintain_order="left")
    rows = relations.select("iri", "labels", "datatype", "is_single", "has_commas").iter_rows()
    return {
        iri: Range(datatype, _unit(labels[0], datatype), *rest)
        for iri, labels, datatype, *rest in rows
    }


def _unit(label: str, datatype: str) -> str:
    """A quantity's unit is what its label ends with, as in `area total (m2)`."""
    if unit := _DBPEDIA_DATATYPES.get(datatype.removeprefix("http://dbpedia.org/datatype/")):
        return unit
    stated = _UNIT.search(label) if _kind_of(datatype) in (NUMBER, ANY) else None
    return _DBPEDIA_UNITS.get(stated[1], stated[1]) if stated else ""
