"""The made-up wiki, labels and graph that the demo runs on."""

import datetime
from pathlib import Path

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import HomeError
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import SAMPLE_WIKI, Partition
from natkey_dagster.training.relations.sources import Sources
from natkey_dagster.training.relations.training import set_sources

SAMPLE = Path(__file__).parent
DUMP = SAMPLE / "samplewiki-20260101-pages-meta-history.xml"
LABELS = SAMPLE / "labels.jsonl"
GRAPH = SAMPLE / "graph.ttl"
PARTITION = Partition(SAMPLE_WIKI, datetime.date(2026, 1, 1))


def furnish(home: Home) -> None:
    """Give a home the sample's labels and graph, unless that would displace a user's own work."""
    labels = home.labels / "sample.jsonl"
    wikis = set(Ledger.wikis(Lake.of(home))) - {PARTITION.wiki}
    sources = Sources.recorded(home)
    has_graph = sources is not None and sources.graph.name != GRAPH.name
    is_used = not labels.exists() and (sources or any(home.labels.glob("*.jsonl")))
    if wikis or has_graph or is_used:
        raise HomeError(
            f"{home.root} holds your own data, which the demo's made-up models would then be "
            "used on. Give the demo another --home."
        )
    write_atomically(labels, LABELS.read_bytes())
    set_sources(home.create(), GRAPH, paragraphs=DUMP, tables=[LABELS, DUMP])
