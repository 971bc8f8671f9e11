"""The record of what has been loaded for a wiki, and of how far each load has got.

A load is one delivery of files for a partition. It passes through the stages in order, and each
stage ends by adding a receipt, the list of its files, to the load's entry. Files without a receipt
do not count, so a run can stop anywhere; and none is ever removed, so a reader loses nothing.
"""

import datetime
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from natkey_dagster.store.lake import Lake, Part
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.shelf import Shelf

EXTRACTION = "extracted_tables"
STAGES = (
    EXTRACTION,
    "table_histories",
    "containment_index",
    "key_features",
    "key_predictions",
    "row_changes",
    "table_joins",
    "relation_predictions",
)


@dataclass(frozen=True)
class Delivery:
    """What a load was asked to do, and what its files said of themselves."""

    date: datetime.date
    files: dict[str, str] = field(default_factory=dict)
    """File names by their fingerprints."""
    complete: bool = False
    """Whether the date's files, these and earlier ones, hold every page of the wiki."""
    refresh: bool = False
    revisit: list[int] = field(default_factory=list)
    """Pages to predict again although they did not change."""
    newest: int | None = None
    """The time of the newest revision in the files."""
    base_url: str = ""
    templates: str = ""
    """A hash of the user's own template rules with which the files were read, if there were any."""

    @property
    def concerns_all_pages(self) -> bool:
        return self.complete or self.refresh


class Load(NamedTuple):
    wiki: str
    number: int
    delivery: Delivery
    receipts: dict[str, list[Part]]

    @property
    def partition(self) -> Partition:
        return Partition(self.wiki, self.delivery.date)

    @property
    def is_whole(self) -> bool:
        return all(stage in self.receipts for stage in STAGES)


def last_complete_date(loads: Iterable[Load]) -> datetime.date:
    """Pages that were last seen before this date are gone."""
    dates = (load.delivery.date for load in loads if load.delivery.complete)
    return max(dates, default=datetime.date.min)


class Ledger:
    """Write to it only while holding the home's lock for the wiki."""

    def __init__(self, lake: Lake, wiki: str) -> None:
        self.lake, self.wiki = lake, wiki
        self.loads: list[Load] = []
        while entry := lake.read_json(self._path(number := len(self.loads) + 1)):
            self.loads.append(self._load(number, entry))

    @staticmethod
    def wikis(lake: Lake) -> list[str]:
        return lake.names("ledger")

    @classmethod
    def all(cls, lake: Lake) -> list["Ledger"]:
        return [cls(lake, wiki) for wiki in cls.wikis(lake)]

    @property
    def published(self) -> list[Load]:
        """The loads that readers see. Stages take loads in order, so these come first."""
        return [load for load in self.loads if load.is_whole]

    def loads_of(self, date: datetime.date) -> list[Load]:
        return [load for load in self.loads if load.delivery.date == date]

    def shelf(self, loads: Iterable[Load]) -> Shelf:
        parts = (part for load in loads for parts in load.receipts.values() for part in parts)
        return Shelf(self.lake, tuple(dict.fromkeys(parts)))

    def open(self, delivery: Delivery, parts: list[Part]) -> Load:
        """Begin a load with the files extracted for it."""
        load = Load(self.wiki, len(self.loads) + 1, delivery, {})
        self.record(load, EXTRACTION, parts)
        self.loads.append(load)
        return load

    def record(self, load: Load, stage: str, parts: list[Part]) -> None:
        receipt = {stage: sorted(parts, key=lambda part: (part.pages, part.path))}
        entry = {"delivery": asdict(load.delivery), "receipts": load.receipts | receipt}
        self.lake.write_json(self._path(load.number), entry)
        load.receipts.update(receipt)

    def _load(self, number: int, entry: dict[str, Any]) -> Load:
        facts = entry["delivery"]
        delivery = Delivery(**facts | {"date": datetime.date.fromisoformat(facts["date"])})
        receipts = {
            stage: list(map(Part.from_json, parts)) for stage, parts in entry["receipts"].items()
        }
        return Load(self.wiki, number, delivery, receipts)

    def _path(self, number: int) -> str:
        return f"ledger/{self.wiki}/{number}.json"
