"""How a dataset is declared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa


class Field(NamedTuple):
    name: str
    type: pa.DataType
    description: str
    nullable: bool = False


@dataclass(frozen=True)
class Dataset:
    """A named set of Parquet files with one schema.

    `key` is unique among the rows that one run writes. An `open_ended` dataset has further
    columns that depend on the model, such as features.
    """

    name: str
    description: str
    fields: tuple[Field, ...]
    key: tuple[str, ...] = ()
    open_ended: bool = False

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(field.name, field.type) for field in self.fields])

    @cached_property
    def stored_schema(self) -> pa.Schema:
        """With the columns that say which wiki, and which of its loads, a row belongs to."""
        return pa.schema([*self.schema, ("wiki", pa.string()), ("load", pa.int64())])

    def conform(self, table: pa.Table) -> pa.Table:
        """The declared columns of a table, with their declared types."""
        return table.select(self.schema.names).cast(self.schema)

    def table(self, rows: Iterable[Sequence[Any]]) -> pa.Table:
        """An Arrow table from rows whose values are in the order of `fields`."""
        columns = list(zip(*rows, strict=True)) or [()] * len(self.fields)
        return pa.table(dict(zip(self.schema.names, columns, strict=True)), schema=self.schema)
