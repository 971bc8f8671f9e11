"""Natural keys, relations and row histories for the tables in Wikipedia dumps."""

from natkey_dagster.api import collect, connect, find_keys, find_relations, frame, read_tables, run
from natkey_dagster.errors import NatkeyError
from natkey_dagster.tables.table import Table

__all__ = [
    "NatkeyError",
    "Table",
    "collect",
    "connect",
    "find_keys",
    "find_relations",
    "frame",
    "read_tables",
    "run",
]
