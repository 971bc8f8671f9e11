"""Which columns refer to which tables' keys."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from natkey_dagster.corpus.index import ContainmentIndex, Shards
from natkey_dagster.corpus.search import Matches, resharded, search
from natkey_dagster.corpus.value_sets import ValueSets

MIN_PERCENT = 80
"""How much of a column's distinct values a key must hold."""
MIN_VALUES = 4
MAX_JOINS = 5
"""Per column. Keys that hold more of it come first, then those with fewer other values."""

SCHEMA = pa.schema(
    {
        "table_id": pa.string(),
        "column": pa.int16(),
        "key_table_id": pa.string(),
        "key_column": pa.int16(),
        "containment": pa.float64(),
        "shared_values": pa.int32(),
    }
)
_RANKED = SCHEMA.append(pa.field("key_values", pa.int32()))
_COLUMN = ["table_id", "column"]


def find_joins(shards: Shards, keys: pa.Table) -> pa.Table:
    """The keys of other tables that hold each indexed column's values, ordered by column.

    `keys` has the `table_id` and `column` of every single-column key. Columns with few values, or
    mostly numbers, match by chance and are left out on both sides.
    """
    key_names = pc.unique(_names(keys))

    def key_columns() -> Iterator[pa.Table]:
        return (table.filter(pc.is_in(_names(table), key_names)) for table in _joinable(shards()))

    index = ContainmentIndex(key_columns)
    joins = [
        _joins_of(columns, index) for columns in resharded(_joinable(shards()), index.worth_asking)
    ]
    return _best(joins).select(SCHEMA.names)


def _names(columns: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(columns[name].cast(pa.string()) for name in _COLUMN), "/")


def _joinable(shards: Iterable[pa.Table]) -> Iterator[pa.Table]:
    for table in shards:
        has_enough = pc.greater_equal(pc.list_value_length(table["values"]), MIN_VALUES)
        yield table.filter(pc.and_(table["holds_names"], has_enough))


def _joins_of(columns: pa.Table, index: ContainmentIndex) -> pa.Table:
    queries = ValueSets.from_arrow(columns["values"])
    best: list[pa.Table] = []
    for shard, found in search(index.shards, queries, MIN_PERCENT):
        pairs = (_pairs(columns, shard.columns, matches) for matches in found)
        best = [_best([*best, *(_best([block]) for block in pairs)])]
    return _best(best)


def _pairs(columns: pa.Table, keys: pa.Table, matches: Matches) -> pa.Table:
    sizes = pc.list_value_length(columns["values"]).to_numpy()[matches.query]
    pairs = pa.table(
        [
            *columns.select(_COLUMN).take(matches.query).columns,
            *keys.select(_COLUMN).take(matches.row).columns,
            matches.shared / sizes,
            matches.shared,
            pc.list_value_length(keys["values"]).take(matches.row),
        ],
        schema=_RANKED,
    )
    return pairs.filter(pc.not_equal(pairs["table_id"], pairs["key_table_id"]))


def _best(joins: list[pa.Table]) -> pa.Table:
    import polars as pl

    order = [*_COLUMN, -pl.col("shared_values"), "key_values", "key_table_id", "key_column"]
    ranked = pl.DataFrame(pa.concat_tables([_RANKED.empty_table(), *joins])).sort(order)
    return ranked.filter(pl.int_range(pl.len()).over(_COLUMN) < MAX_JOINS).to_arrow().cast(_RANKED)
