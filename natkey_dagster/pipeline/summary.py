"""What a home holds, in figures."""

import datetime
from typing import NamedTuple

from natkey_dagster.store.home import Home
from natkey_dagster.store.queries import query
from natkey_dagster.store.warehouse import connect


class WikiSummary(NamedTuple):
    wiki: str
    date: datetime.date
    pages: int
    histories: int
    versions: int
    tables: int
    """Those that exist at the latest date."""
    keyed_tables: int
    rejected: int


def summarize(home: Home) -> list[WikiSummary]:
    with connect(home) as database:
        return [WikiSummary(*row) for row in database.execute(query("wiki_summary")).fetchall()]
