"""How a dataset is declared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa


class Field(NamedTuple):
    name: str
    type: pa.DataType
    description: str
    nullable: bool = False


@dataclass(frozen=True)
class Dataset:
    """A named set of Parquet files with one schema."""

    name: str
    description: str = field(compare=False)
    fields: tuple[Field, ...] = field(compare=False)
    key: tuple[str, ...] = ()
    """Unique among a wiki's current rows. That of a stage's output starts with `page_id`."""
    open_ended: bool = False
    """Whether it has further columns that depend on the code, such as features."""
    keeps_past: bool = False
    """Whether rows that were replaced stay, for the views of a past day."""
    is_bulky: bool = False
    """Whether its new files are large and seldom read next, so that none is kept in memory."""

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(field.name, field.type) for field in self.fields])

    @cached_property
    def stored_schema(self) -> pa.Schema:
        """With the row's wiki, the load that added it and, for the past, the one that ended it."""
        past = [("until", pa.int64())] if self.keeps_past else []
        return pa.schema([*self.schema, ("wiki", pa.string()), ("load", pa.int64()), *past])

    @cached_property
    def types(self) -> pl.Schema:
        return pl.DataFrame(self.schema.empty_table()).schema

    def conform(self, table: pa.Table) -> pa.Table:
        """The declared columns of a table, with their declared types."""
        return table.select(self.schema.names).cast(self.schema)

    def table(self, rows: Iterable[Sequence[Any]]) -> pa.Table:
        """An Arrow table from rows whose values are in the order of `fields`."""
        columns = list(zip(*rows, strict=True)) or [()] * len(self.fields)
        return pa.table(dict(zip(self.schema.names, columns, strict=True)), schema=self.schema)

    def frame(self, records: Iterable[Any] = (), names: Sequence[str] = ()) -> pl.DataFrame:
        """From mappings, in which a field that is left out is null, or tuples of these fields."""
        fields = map(self.schema.field, names) if names else self.schema
        rows = pa.array(list(records), pa.struct(fields))
        return pl.DataFrame(pa.RecordBatch.from_struct_array(rows))

    def typed(self, rows: pl.DataFrame | pa.Table) -> pl.DataFrame:
        """The declared columns with their declared types, then those of an open-ended dataset."""
        frame = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows)
        if (schema := frame.schema) == self.types:
            return frame
        others = [name for name in schema if self.open_ended and name not in self.types]
        return frame.select(*self.types, *others).cast(self.types)


def struct_of(record: type[Any], **types: pa.DataType) -> pa.DataType:
    """The type that stores a named tuple, field by field."""
    return pa.struct([(name, types[name]) for name in record._fields])
