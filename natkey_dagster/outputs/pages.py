"""One page of a home: found by its title, with its row changes and its tables on a past day."""

import datetime
from collections.abc import Iterator
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from natkey_dagster.errors import HomeError, InputError
from natkey_dagster.store.queries import query

Record = dict[str, Any]


class Page(NamedTuple):
    wiki: str
    page_id: int


def find_pages(database: DuckDBPyConnection, title: str, wiki: str | None = None) -> list[Page]:
    """The pages with this title, one for each wiki that has it. An exact match comes first."""
    near = list(records(database, "pages_by_title", title=title.replace("_", " "), wiki=wiki))
    found = [page for page in near if page["page_title"] == title] or [
        page for page in near if _loosely(page["page_title"]) == _loosely(title)
    ]
    if not found:
        hint = " or ".join(dict.fromkeys(repr(page["page_title"]) for page in near[:3]))
        raise HomeError(
            f"There is no page {title!r} in {wiki or 'this home'}."
            + (f" Did you mean {hint}?" if hint else " `natkey status` shows what it holds.")
        )
    return [Page(page["wiki"], page["page_id"]) for page in found]


def _loosely(title: str) -> list[str]:
    return title.lower().replace("_", " ").split()


def changes_of(database: DuckDBPyConnection, page: Page, reverted: bool = True) -> Iterator[Record]:
    """The page's rows of `row_changes`, table by table and oldest first."""
    return records(database, "page_changes", **page._asdict(), reverted=reverted)


def moment_of(as_of: datetime.date | str) -> datetime.datetime:
    """In UTC. A date stands for the end of its day."""
    text = str(as_of)
    try:
        if len(text) <= len("2020-05-17"):
            return datetime.datetime.combine(datetime.date.fromisoformat(text), datetime.time.max)
        moment = datetime.datetime.fromisoformat(text)
        return moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.timedelta())
    except (ValueError, OverflowError):
        raise InputError(
            f"{text!r} is not a date such as 2020-05-17, or a time: 2020-05-17T09:30."
        ) from None


def tables_at(
    database: DuckDBPyConnection, page: Page, moment: datetime.datetime
) -> Iterator[Record]:
    """The tables that stood on the page at a time in UTC."""
    return records(database, "page_tables_at", **page._asdict(), moment=moment)


def records(database: DuckDBPyConnection, name: str, **parameters: object) -> Iterator[Record]:
    """The rows of a named query. Read them all before the next query."""
    result = database.execute(query(name), parameters)
    columns = [column[0] for column in result.description]
    while rows := result.fetchmany(1000):
        yield from (dict(zip(columns, row, strict=True)) for row in rows)
