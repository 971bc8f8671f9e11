"""Dagster's record of each asset, brought in line with what the home holds.

Commands and the Python interface work without Dagster, and one run can change many partitions. So
each materialization carries a signature of its state, and any state that differs is reported.
"""

from collections.abc import Collection, Iterator

import dagster as dg

from natkey_dagster.defs.checks import check_results
from natkey_dagster.defs.previews import metadata_of
from natkey_dagster.defs.reported import SIGNATURE, Reported, Signatures
from natkey_dagster.defs.states import ORDER, PARTITIONS, HomeState, State
from natkey_dagster.pipeline.engine.graph import BY_NAME
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.progress import track
from natkey_dagster.store.home import Home
from natkey_dagster.training.receipts import lock_name
from natkey_dagster.training.steps import STEPS

_FIRST_EVENT = 1
_MANY = 30
"""More partitions than this take long enough for a progress bar."""


def catch_up(instance: dg.DagsterInstance, home: Home) -> int:
    """Report what was done outside of Dagster, and return how many materializations that took."""
    return Recorder(instance, home).report(ORDER)


class Recorder:
    def __init__(self, instance: dg.DagsterInstance, home: Home) -> None:
        self.instance, self.now = instance, HomeState(home)
        self.reported = Reported(instance)

    def report(self, assets: Collection[str], but: State | None = None) -> int:
        count = 0
        for event in self.events(assets, but):
            self.instance.report_runless_asset_event(event)
            count += isinstance(event, dg.AssetMaterialization)
        return count

    def events(
        self, assets: Collection[str], but: State | None = None
    ) -> Iterator[dg.AssetMaterialization | dg.AssetCheckEvaluation]:
        """Each must be stored before the next is asked for, since that may point to it."""
        for asset in (each for each in ORDER if each in assets):
            if not (states := [each for each in self._unreported(asset) if each != but]):
                continue
            shown = track(states, f"Reporting {asset}") if len(states) > _MANY else states
            for state, metadata in zip(shown, metadata_of(self.now, states), strict=True):
                tags = self.tags(state)
                yield dg.AssetMaterialization(asset, None, metadata, state.key, tags)
            self.reported.renew(asset)
            for result in check_results(self.now, asset):
                yield dg.AssetCheckEvaluation(
                    dg.AssetKey(asset),
                    str(result.check_name),
                    result.passed,
                    result.metadata,
                    severity=result.severity,
                )

    def tags(self, state: State) -> dict[str, str]:
        """Those by which Dagster tells what is stale."""
        version, code, inputs = state.provenance
        tags = {
            SIGNATURE: state.signature,
            "dagster/data_version": version,
            "dagster/data_version_is_user_provided": "true",
            "dagster/code_version": code,
        }
        for name, used in inputs.items():
            tags[f"dagster/input_data_version/{name}"] = used
            tags[f"dagster/input_event_pointer/{name}"] = str(self._pointer(state, name, used))
        return tags

    def _pointer(self, state: State, name: str, used: str) -> int:
        """Dagster judges a partitioned input by its events after this one, not by its version."""
        is_past = name in BY_NAME and not state.partition and used != self.now.overall_version(name)
        latest = None if is_past else self.reported.latest.get(name)
        return latest.storage_id if latest else _FIRST_EVENT

    def _unreported(self, asset: str) -> list[State]:
        if asset in STEPS and self.now.home.is_locked(lock_name(asset)):
            return []
        reported, states = self.reported.signatures(asset), self.now.states(asset)
        if asset == STAGES[0].name:
            reported = self._list_partitions(reported)
        if asset in STEPS and not states and any(reported.values()):
            self.reported.wipe([asset])
        return [state for state in states if reported.get(state.key) != state.signature]

    def _list_partitions(self, reported: Signatures) -> Signatures:
        """Dagster cannot wipe one partition: if a date is taken back, all are reported anew."""
        if added := self.now.partitions - reported.keys():
            with self.now.home.lock("dagster"):
                self.instance.add_dynamic_partitions(PARTITIONS, sorted(added))
        if not (forgotten := reported.keys() - self.now.partitions):
            return reported
        for partition in forgotten:
            self.instance.delete_dynamic_partition(PARTITIONS, str(partition))
        self.reported.wipe(BY_NAME)
        return {}
