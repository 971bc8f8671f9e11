"""What each stage holds for each partition, and the versions that made it."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from natkey_dagster.pipeline.engine.graph import is_stale, needs, pending
from natkey_dagster.pipeline.engine.stage import Stage, Versions
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger, Load
from natkey_dagster.store.partition import Partition

WAREHOUSE = "warehouse"


class Provenance(NamedTuple):
    data_version: str
    code_version: str
    inputs: Versions
    """The data versions of the assets that it was made from."""


def digest(*values: object) -> str:
    return xxh3_64_hexdigest(ascii(values).encode())


def provenances(home: Home, ledger: Ledger, stage: Stage) -> Iterator[tuple[Partition, Provenance]]:
    """Oldest first. A stage that has work waiting has none, since its inputs have moved on."""
    if stage.name not in ledger.made_with or stage in pending(ledger):
        return
    made_with = ledger.made_with[stage.name]
    code = made_with.get("code", "unknown")
    if is_stale(home, ledger, stage, refresh=False):
        code += " with other settings"
    models = {name: made_with.get(name, "unknown") for name in stage.models(home, ledger)}
    inputs = {each.name: data_versions(ledger, each) for each in needs(stage)}
    for date, version in sorted(data_versions(ledger, stage).items()):
        own = {name: versions[date] for name, versions in inputs.items()}
        yield Partition(ledger.wiki, date), Provenance(version, code, own | models)


def data_versions(ledger: Ledger, stage: Stage) -> dict[datetime.date, str]:
    """For each date, a hash of what the stage stored for it, and of what was made again since."""
    delivered: dict[datetime.date, list[object]] = defaultdict(list)
    versions, made_again = {}, ""
    for load in reversed(ledger.loads):
        date, result = load.delivery.date, load.results.get(stage.name)
        if load.delivery.files:
            delivered[date] += [*load.delivery.files, result] if stage is STAGES[0] else [result]
            versions[date] = digest(list(filter(None, delivered[date])), made_again)
        elif result:
            made_again = digest(made_again, result)
    return versions


def overall_version(loads: Iterable[Load], stage: Stage) -> str:
    """One for all partitions. A date that changed nothing leaves it as it is."""
    results = (load.results.get(stage.name) for load in loads)
    return digest(list(filter(None, results)))


def warehouse_version(published: Iterable[Load]) -> str:
    return digest([(load.wiki, load.number, sorted(load.results.items())) for load in published])
