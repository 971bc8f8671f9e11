"""The data dictionary: `python -m natkey_dagster.store.dictionary > docs/data-dictionary.md`."""

from collections.abc import Iterable, Iterator

import duckdb

from natkey_dagster.store.catalogue.published import LOADS, PUBLISHED
from natkey_dagster.store.queries import query
from natkey_dagster.store.views import views
from natkey_dagster.store.warehouse import create_views

HEAD = """\
# Data dictionary

The views of `natkey.duckdb`, and the Parquet datasets behind them. This page is generated from
`sql/views` and the catalogue by `python -m natkey_dagster.store.dictionary`.

## Views
"""
STORED = """\
## Stored datasets

The schema `stored` holds the current rows of the datasets behind the views. Each row also has its
`wiki` and the `load` that added it. For pages, histories, versions and key predictions, the schema
`past` has the replaced rows too, each with the load that ended it as `until`. Times are seconds
since 1970 in UTC. These datasets change with the storage format; the views are what stays.
"""


def dictionary() -> str:
    return "\n".join([HEAD, *_views(), STORED, *_datasets()])


def _views() -> Iterator[str]:
    with duckdb.connect() as database:
        create_views(database)
        for name, view in sorted(views().items()):
            columns = database.execute(query("view_columns"), [name]).fetchall()
            yield _section(f"{name}(day)" if view.is_macro else name, view.description, columns)


def _datasets() -> Iterator[str]:
    for dataset in (LOADS, *PUBLISHED):
        types = duckdb.from_arrow(dataset.schema.empty_table()).types
        columns = [
            (field.name, str(type_), field.description)
            for field, type_ in zip(dataset.fields, types, strict=True)
        ]
        yield _section(f"stored.{dataset.name}", dataset.description, columns)


def _section(name: str, description: str, columns: Iterable[tuple[str, str, str]]) -> str:
    rows = "".join(f"| `{column}` | {type_} | {text} |\n" for column, type_, text in columns)
    table = f"\n| column | type | meaning |\n| --- | --- | --- |\n{rows}" if rows else ""
    return f"### `{name}`\n\n{description}\n{table}"


if __name__ == "__main__":
    print(dictionary(), end="")
