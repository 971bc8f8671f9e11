"""What a Dagster instance has been told of each asset so far."""

import json
from collections.abc import Collection

import dagster as dg

from natkey_dagster.defs.states import ORDER
from natkey_dagster.pipeline.engine.graph import BY_NAME

SIGNATURE = "natkey/state"
"""The tag in which a materialization names the state that it reports."""
Signatures = dict[str | None, str | None]
"""By partition."""


class Reported:
    def __init__(self, instance: dg.DagsterInstance) -> None:
        self._instance = instance
        self.latest = {
            record.asset_entry.asset_key.to_user_string(): latest
            for record in instance.get_asset_records(list(map(dg.AssetKey, ORDER)))
            if (latest := record.asset_entry.last_materialization_record)
        }

    def by_run(self, run_id: str, assets: Collection[str]) -> dict[str, dg.AssetMaterialization]:
        """The latest materializations of these assets, where that run made them."""
        return {
            asset: record.asset_materialization
            for asset, record in self.latest.items()
            if asset in assets and record.run_id == run_id and record.asset_materialization
        }

    def renew(self, asset: str) -> None:
        (self.latest[asset],) = self._instance.fetch_materializations(dg.AssetKey(asset), 1).records

    def wipe(self, assets: Collection[str]) -> None:
        self._instance.wipe_assets(list(map(dg.AssetKey, assets)))
        self.latest = {name: each for name, each in self.latest.items() if name not in assets}

    def signatures(self, asset: str) -> Signatures:
        if (latest := self.latest.get(asset)) is None:
            return {}
        if asset not in BY_NAME:
            return {None: _signature(latest)}
        events = self._instance.get_latest_storage_id_by_partition(
            dg.AssetKey(asset), dg.DagsterEventType.ASSET_MATERIALIZATION
        )
        older = set(events.values()) - {latest.storage_id}
        known = self._of_events(asset, older) | {latest.storage_id: _signature(latest)}
        return {partition: known.get(event) for partition, event in events.items()}

    def _of_events(self, asset: str, events: set[int]) -> dict[int, str | None]:
        """Dagster indexes no tags of ours. They are noted down, so that no event is read twice."""
        if not events:
            return {}
        notes, name = self._instance.daemon_cursor_storage, f"{SIGNATURE}/{asset}"
        known = dict(json.loads(notes.get_cursor_values({name}).get(name, "[]")))
        if unread := sorted(events - known.keys()):
            wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), storage_ids=unread)
            records = self._instance.fetch_materializations(wanted, len(unread)).records
            known |= {record.storage_id: _signature(record) for record in records}
            notes.set_cursor_values({name: json.dumps([(at, known.get(at)) for at in events])})
        return known


def _signature(record: dg.EventLogRecord) -> str | None:
    return (record.event_log_entry.tags or {}).get(SIGNATURE)
