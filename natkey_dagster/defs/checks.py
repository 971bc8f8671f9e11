"""Each asset's checks. One that fails lists the offending rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from natkey_dagster.defs.previews import as_table
from natkey_dagster.defs.states import HomeState, dataset_of
from natkey_dagster.outputs.pages import records
from natkey_dagster.pipeline.engine.provenance import WAREHOUSE
from natkey_dagster.pipeline.ingest.dates import skipped_days
from natkey_dagster.store.run_history import OFFENDING_ROWS
from natkey_dagster.store.warehouse import connect

CATALOGUE = "matches_catalogue"
ROWS_LISTED = 20
WARNINGS = {
    "no_input_is_rejected": "No revision or table was set aside. The view `rejected` lists all.",
    "keys_are_unique": "No current table has two rows with the same values in its key.",
    "no_day_is_skipped": "Each daily increment follows the day before it.",
}


def check_specs(asset: str) -> list[dg.AssetCheckSpec]:
    if asset == WAREHOUSE:
        return [dg.AssetCheckSpec(name, asset=asset, description=d) for name, d in WARNINGS.items()]
    if (dataset := dataset_of(asset)) is None:
        return []
    rule = "Columns have their declared types, and required ones are filled."
    if dataset.key:
        rule += f" No two rows share ({', '.join(dataset.key)})."
    return [dg.AssetCheckSpec(CATALOGUE, asset=asset, description=rule, blocking=True)]


def check_results(now: HomeState, asset: str) -> Iterator[dg.AssetCheckResult]:
    """Rows that break the catalogue are never stored, so what is stored has passed."""
    if dataset_of(asset):
        yield dg.AssetCheckResult(passed=True, check_name=CATALOGUE)
    if asset == WAREHOUSE:
        with connect(now.home) as database:
            rejected = list(records(database, "rejected_input", count=ROWS_LISTED))
            repeating = list(records(database, "repeating_keys", count=ROWS_LISTED))
        gaps = [
            {"wiki": wiki, "first day": first, "last day": last}
            for wiki, ledger in now.ledgers.items()
            for first, last in skipped_days(ledger.published)
        ]
        yield from map(_warning, WARNINGS, (rejected, repeating, gaps))


def broken_catalogue(dataset: str, offences: Sequence[str]) -> dg.AssetCheckResult:
    rows = as_table([{"dataset": dataset, "offence": offence} for offence in offences])
    return dg.AssetCheckResult(passed=False, check_name=CATALOGUE, metadata={OFFENDING_ROWS: rows})


def _warning(name: str, rows: list[dict[str, Any]]) -> dg.AssetCheckResult:
    """A query that lists only some rows gives the number of all as `total`."""
    totals = [row.pop("total", len(rows)) for row in rows]
    return dg.AssetCheckResult(
        passed=not rows,
        check_name=name,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"count": totals[0], OFFENDING_ROWS: as_table(rows)} if rows else {},
    )
