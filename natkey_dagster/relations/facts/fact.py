"""One statement of one row."""

from typing import NamedTuple

from natkey_dagster.relations.facts.literals import Literal
from natkey_dagster.relations.relation import Relation
from natkey_dagster.tables.table import Item

KNOWN, NEW, CONFLICT = "known", "new", "conflict"


class Fact(NamedTuple):
    row: int
    relation: Relation
    subject: Item
    """The page itself has its title as its text and its link."""
    object: Item
    literal: Literal | None = None
    """The object, if it is a number or a date."""
    status: str | None = None
    """What a graph says, if there is one and it can tell."""
