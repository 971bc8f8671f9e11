"""The data dictionary: `python -m natkey_dagster.store.dictionary > docs/data-dictionary.md`."""

import tempfile
from collections.abc import Iterable, Iterator

import duckdb

from natkey_dagster.store.catalogue.published import LOADS, PUBLISHED
from natkey_dagster.store.lake import Lake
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

The schema `stored` holds every row of every published load, superseded ones included. Each row also
has its `wiki`, and those from `pages` onwards their `load`. Times are seconds since 1970 in UTC.
"""


def dictionary() -> str:
    return "\n".join([HEAD, *_views(), STORED, *_datasets()])


def _views() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as empty, duckdb.connect() as database:
        create_views(database, Lake(empty))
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
