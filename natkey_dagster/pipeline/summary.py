"""What a home holds, in figures."""

import datetime
from collections.abc import Iterator
from typing import NamedTuple

from natkey_dagster.pipeline.engine.graph import is_stale
from natkey_dagster.pipeline.ingest.dates import skipped_days
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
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


def notes_on(home: Home, ledger: Ledger) -> Iterator[str]:
    """What a wiki needs from its user."""
    if ledger.lost:
        yield "stored sources were lost. `natkey check` names the dumps that hold them."
    for partition, _, path in ledger.incomplete_files():
        yield f"a date that was taken back had erased text. Run {path.name} of {partition} again."
    for first, last in skipped_days(ledger.loads):
        yield f"there is no increment of {first}" + (f" to {last}." if last > first else ".")
    if stale := [stage.name for stage in STAGES if is_stale(home, ledger, stage)]:
        yield f"`natkey run --refresh` would bring up to date: {', '.join(stale)}."
