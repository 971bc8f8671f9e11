"""Dumps in a home that may show what their wiki has withdrawn since."""

from pathlib import Path

from natkey_dagster.dumps.export import read_pages
from natkey_dagster.dumps.names import FROM_API
from natkey_dagster.pipeline.ingest.fetching import checksums_of
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.sources import REVISIONS, TEMPLATE_SIGHTINGS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger


def delete_outdated_dumps(home: Home, ledger: Ledger) -> None:
    """Those that natkey fetched. The home has their sources, and a user's file is only named."""
    outdated = (load for load in ledger.loads if load.number in ledger.outdated)
    names = {name for load in outdated for name in load.delivery.files.values()}
    for path in sorted(path for path in home.dumps.rglob("*") if path.name in names):
        if path.match(FROM_API):
            if _holds_more(path, ledger.files):
                path.unlink()  # The next fetch gets its revisions as the wiki shows them then.
        elif checksums_of(home).was_fetched(path):
            path.unlink()
            say(f"Deleted {path}: it has been run, and may show what the wiki now hides.")
        else:
            say(f"{path} may show what the wiki now hides. natkey did not fetch it, and leaves it.")
    ledger.outdated = set()
    ledger.save()


def _holds_more(path: Path, files: FileSet) -> bool:
    """Whether a file of named pages has text or a comment that is not stored."""
    shown = [
        (page.id, each.id, each.comment)
        for page in read_pages(path, None)
        for each in page.revisions
        if each.text
    ]
    comments = dict.fromkeys(files.read(TEMPLATE_SIGHTINGS, ["revision_id"])["revision_id"], "")
    stored = files.read(REVISIONS, ["revision_id", "comment"], {page for page, _, _ in shown})
    comments |= stored.sort("comment").iter_rows()
    return any(
        revision not in comments or (comment and comments[revision] is None)
        for _, revision, comment in shown
    )
