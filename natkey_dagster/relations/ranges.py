"""What a graph takes as the object of each relation."""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import polars as pl

BARE = "bare"
"""The datatype of a TSV object, which does not say whether it is an entity or a literal."""
XSD = "http://www.w3.org/2001/XMLSchema#"
ENTITY, TEXT, NUMBER, YEAR, DATE, ANY = "entity", "text", "number", "year", "date", "any"

_KINDS = {"": ENTITY, BARE: ANY, f"{XSD}gYear": YEAR, f"{XSD}date": DATE, f"{XSD}dateTime": DATE}
_NUMERIC = re.compile(r"#(.*[iI]nt(eger)?|long|decimal|double|float)$|//dbpedia\.org/datatype/")
_UNIT = re.compile(r"\(([^() ]{1,8})\)$")
_DBPEDIA_UNITS = {"μ": "m", "μ3": "m3", "kmh": "km/h"}


class Range(NamedTuple):
    datatype: str = BARE
    """That of most of the relation's objects; '' for entities."""
    unit: str = ""

    @property
    def kind(self) -> str:
        return _KINDS.get(self.datatype) or (NUMBER if _NUMERIC.search(self.datatype) else TEXT)


def ranges_of(relations: "pl.DataFrame") -> dict[str, Range]:
    """By IRI. A quantity's unit is what its label ends with, as in `area total (m2)`."""
    ranges = {}
    for iri, labels, datatype in relations.select("iri", "labels", "datatype").iter_rows():
        stated = _UNIT.search(labels[0]) if Range(datatype).kind in (NUMBER, ANY) else None
        ranges[iri] = Range(datatype, _DBPEDIA_UNITS.get(stated[1], stated[1]) if stated else "")
    return ranges
