"""Dumps that lie in a home and have not been run."""

from natkey_dagster.pipeline.ingest.fetching import arrived_dumps
from natkey_dagster.pipeline.ingest.request import DumpFile
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition
from natkey_dagster.tables.wikitext.parts import fingerprint


def waiting_dumps(home: Home) -> dict[str, Partition]:
    """Their partitions, oldest first, each under a name that changes when its files do."""
    published = {
        (load.partition, file)
        for ledger in Ledger.all(Lake.of(home))
        for load in ledger.published
        for file in load.delivery.files
    }
    waiting = {}
    for dump in sorted(arrived_dumps(home), key=lambda dump: dump.date):
        partition = Partition(dump.wiki, dump.date)
        files = [DumpFile(path).fingerprint for path in dump.files]
        if any((partition, file) not in published for file in files):
            waiting[f"{partition}-{fingerprint(''.join(files)):x}"] = partition
    return waiting
