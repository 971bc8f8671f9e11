"""Which columns refer to which tables' keys, and which joins a change of keys can touch."""

import polars as pl

from natkey_dagster.corpus.index import MIN_PERCENT
from natkey_dagster.corpus.search import BUCKET_LIMIT, Scan, offers, search
from natkey_dagster.corpus.value_sets import ValueSets

MAX_JOINS = 5
"""Per column. Keys that hold more of it come first, then those of its page, then the shorter."""
REGISTER = 40
"""A global key of this many values is taken to list all things of its sort."""
LOCAL_REGISTER = 100
SAME_LIST, SAME_COMMON_LIST = 8, 20
"""From this many values, or common values, two columns that hold each other are one list."""
WIDESPREAD = 3
"""Values that the keys of this many other pages hold are a stock vocabulary, such as parties."""
FORM_ROWS = 5
"""So few key values in very many tables label the lines of a form, as in a referendum's result."""
FEW_COLUMNS = 2000
"""Up to this many are asked about again without checking that they need to be."""

SCHEMA = pl.Schema(
    {
        "page_id": pl.Int64(),
        "table_id": pl.String(),
        "column": pl.Int16(),
        "key_page_id": pl.Int64(),
        "key_table_id": pl.String(),
        "key_column": pl.Int16(),
        "containment": pl.Float64(),
        "shared_values": pl.Int32(),
    }
)
_COLUMNS_AT_ONCE = 10_000


def find_joins(columns: pl.DataFrame, keys: Scan) -> pl.DataFrame:
    """The joins of these rows of the index."""
    pairs, found = search(columns, keys)
    joins = [pl.DataFrame(schema=SCHEMA)]
    if len(pairs):
        holders = pl.concat(found).select(pl.all().name.prefix("key_"))
        askers = columns.with_columns(size=pl.col("values").list.len()).drop("values", "probes")
        for _, some in pairs.group_by(pl.col("query") // _COLUMNS_AT_ONCE):
            described = some.hstack(askers[some["query"]])
            joins.append(_best(described.join(holders, left_on="rank", right_on="key_rank")))
    return pl.concat(joins).sort("page_id", "table_id", "column", maintain_order=True)


def _best(pairs: pl.DataFrame) -> pl.DataFrame:
    shared, is_abroad = pl.col("shared_values"), pl.col("page_id") != pl.col("key_page_id")
    return (
        pairs.lazy()
        .filter(pl.col("table_id") != pl.col("key_table_id"))
        .filter(_is_meant())
        .sort("query", -shared, is_abroad, "key_size", "key_table_id")
        .filter(pl.int_range(pl.len()).over("query") < MAX_JOINS)
        .with_columns(containment=shared / pl.col("size"))
        .select(SCHEMA.names())
        .collect()
    )


def _is_meant() -> pl.Expr:
    """Whether there is more to a match than two tables drawing on the same few values.

    The countries of a tour are among the regions of any record's charts. A local key names things
    only within its page's subject, so two of them on different pages share words and no more.
    """
    shared, key_size, is_common = pl.col("shared_values"), pl.col("key_size"), pl.col("is_common")
    is_global, is_home = pl.col("key_is_global"), pl.col("page_id") == pl.col("key_page_id")
    is_stock = pl.col("key_page_id").filter(~is_home).n_unique().over("query") >= WIDESPREAD
    is_namesake = (pl.col("header") == pl.col("key_header")) & (pl.col("header") != "")
    is_register = key_size >= pl.when(is_global).then(REGISTER).otherwise(LOCAL_REGISTER)
    is_same_list = (100 * shared >= MIN_PERCENT * key_size) & (
        shared >= pl.when(is_common).then(SAME_COMMON_LIST).otherwise(SAME_LIST)
    )
    is_form = pl.col("is_key") & (shared <= FORM_ROWS) & (pl.len().over("query") > MAX_JOINS)
    return ~is_form & pl.any_horizontal(
        is_same_list & (is_home | is_global | (is_namesake & ~is_stock & ~is_common)),
        is_global & pl.col("key_is_topic"),
        ~is_common & (is_home | is_register | (~is_stock & (is_global | ~pl.col("is_key")))),
        is_namesake & (is_home | (is_global & ~is_stock & (2 * shared >= key_size))),
    )


def affected_pages(changed: pl.DataFrame, columns: Scan, keys: Scan) -> pl.DataFrame:
    """The `page_id`s whose joins may differ because keys changed.

    `changed` has those keys, both as they were and as they are.
    """
    entries = changed.select("rank", bucket=pl.concat_list("values", "bands")).explode("bucket")
    buckets = entries["bucket"].to_numpy()
    found = [pl.DataFrame(schema={"page_id": pl.Int64, "bucket": pl.UInt32})]
    for some in columns(["page_id", "probes"]) if len(buckets) else ():
        probed, rows = ValueSets.from_lists(some["probes"]).among(buckets)
        found.append(pl.DataFrame({"page_id": some["page_id"][rows], "bucket": probed}))
    asking = pl.concat(found)
    if len(asking) > FEW_COLUMNS:
        # In a crowded bucket, a key that ranks behind all those on offer changes nothing.
        last = offers(buckets, keys).group_by("bucket").agg(pl.len(), last=pl.max("rank"))
        felt = entries.join(last.filter(len=BUCKET_LIMIT), "bucket", "left").filter(
            pl.col("last").is_null() | (pl.col("rank") <= pl.col("last"))
        )
        asking = asking.join(felt, "bucket", "semi")
    return asking.select("page_id").unique()
