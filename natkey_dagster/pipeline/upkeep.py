"""What ends every run: files are merged, the result is published, and the rest is freed."""

from natkey_dagster.pipeline.engine.graph import DATASETS
from natkey_dagster.pipeline.engine.runner import work_again
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.erasure.dumps import delete_outdated_dumps
from natkey_dagster.pipeline.ingest.scanning import unfinished_files
from natkey_dagster.store import recent, warehouse
from natkey_dagster.store.catalogue.sources import SIGHTINGS, SOURCES
from natkey_dagster.store.compaction import compact
from natkey_dagster.store.garbage import sweep
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger

_DERIVED = [dataset for dataset in DATASETS if dataset not in SOURCES]


def publish_and_tidy(home: Home, fully: bool = False) -> bool:
    """Returns whether there was anything new to publish.

    With `fully`, all runs are merged. A wiki that another run works on is left to that run.
    """
    wikis = [wiki for wiki in Ledger.wikis(Lake.of(home)) if fully or not home.is_locked(wiki)]
    erased = set()
    for wiki in wikis:
        with Ledger.editing(home, wiki) as ledger:
            if ledger.draft is None:
                if ledger.erased:
                    _finish_erasure(home, ledger)
                    erased.add(wiki)
                if ledger.outdated:
                    delete_outdated_dumps(home, ledger)
                compact(ledger, DATASETS, fully)
    is_new = warehouse.publish(home)
    for wiki in wikis:
        with Ledger.editing(home, wiki) as ledger:
            resumable = set() if fully else unfinished_files(ledger)
            # Erased text goes even from under an open connection.
            sweep(ledger, () if wiki in erased else warehouse.files_in_use(home) | resumable)
    for wiki in set(Lake.of(home).names(SIGHTINGS.name)) - set(wikis) if fully else ():
        with Ledger.editing(home, wiki) as ledger:
            if not ledger.loads:  # Its first run was refused or interrupted.
                sweep(ledger, warehouse.files_in_use(home))
    recent.release()
    return is_new


def _finish_erasure(home: Home, ledger: Ledger) -> None:
    from natkey_dagster.pipeline.erasure.copies import erase_copies

    if relabelled := erase_copies(home, ledger, ledger.erased):
        work_again(home, ledger, relabelled, "key_predictions", Workers(1))
    compact(ledger, _DERIVED, fully=True)  # Rows that have ended still hold the text.
    ledger.erased, ledger.copied_labels = [], {}
    ledger.save()
