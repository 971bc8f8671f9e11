"""Files that the ledger no longer lists are deleted, once no reader can still need them."""

import re
from collections.abc import Collection
from contextlib import suppress

from natkey_dagster.store.ledger import Ledger

_OWN = r"[a-z_]+/{wiki}/(\d+/)?\.?([0-9a-f]{{32}}\.parquet|[0-9a-f-]+\.json|.*\.tmp)"


def sweep(ledger: Ledger, needed: Collection[str]) -> None:
    """Delete the wiki's files that are neither listed nor `needed`."""
    lake, own = ledger.lake, re.compile(_OWN.format(wiki=re.escape(ledger.wiki)))
    kept = {*needed, *(part.path for part in [*ledger.parts, *ledger.files.parts])}
    garbage = [path for path in lake.listing() if path not in kept and own.fullmatch(path)]
    # Receipts go first, since they speak for other files.
    for path in sorted(garbage, key=lambda path: not path.endswith(".json")):
        with suppress(FileNotFoundError):
            lake.delete(path)
