"""A store belongs to one home, since the locks that keep its writers apart are the home's."""

import json
from pathlib import Path

from natkey_dagster.errors import HomeError
from natkey_dagster.store.home import Home, store_location
from natkey_dagster.store.lake import Lake

MARKER = "natkey.json"


def give_store(home: Home, store: str) -> None:
    """Make the home keep its Parquet files in a store. Nothing is changed if it cannot."""
    lake = Lake(store_location(store))
    if home.store is None and not (home.root / "data").exists():
        _claim(home, lake)
    home.create(store)


def claim_store(home: Home, lake: Lake) -> None:
    """Refuse to write to another home's store. A home that was moved takes its own along."""
    if home.store:
        _claim(home, lake)


def _claim(home: Home, lake: Lake) -> None:
    try:
        owner = json.loads(lake.get(MARKER) or "{}").get("home")
        if owner == str(home.root):
            return
        is_new_here = not home.settings["wikis"] and lake.names("ledger")
        if not (is_new_here or (owner and Home(Path(owner)).store == lake.location)):
            lake.put(MARKER, json.dumps({"home": str(home.root)}).encode())
            return
    except Exception as error:  # Each kind of store has its own errors.
        raise HomeError(f"Cannot write to {lake.location}: {error}") from error
    raise HomeError(
        f"{lake.location} is the store of {owner or 'another home'}. Two homes would overwrite "
        "each other's data: use that home, or another --store."
    )
