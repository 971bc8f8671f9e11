"""The record of what a wiki holds: its loads, its files, and the versions that made them.

A load is one delivery of files for a partition, or one recomputation. At most one is open. Each
stage that it passes adds files, and readers see them all at once when it closes. Files that the
ledger does not list do not count, so a run can stop anywhere.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from natkey_dagster.errors import DamageError
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake, Part
from natkey_dagster.store.ownership import claim_store
from natkey_dagster.store.partition import Partition

COPIES = ("ledger.json", "copy.json")
MAX_LISTED_PAGES = 5_000


@dataclass
class Delivery:
    """What a load was given, and what its files said of themselves."""

    date: datetime.date
    files: dict[str, str] = field(default_factory=dict)
    """File names by their fingerprints."""
    folders: dict[str, str] = field(default_factory=dict)
    """Where each of them lay."""
    complete: bool = False
    """Whether the date's files, these and earlier ones, hold every page of the wiki."""
    is_history: bool = False
    """Whether they also hold every revision."""
    is_confirmed: bool = False
    """Whether the user vouched for a date that seemed wrong."""
    newest: int | None = None
    """The time of the newest revision in the files."""
    base_url: str = ""
    site: str = ""
    """A key of the ledger's `sites`."""


@dataclass
class Load:
    wiki: str
    number: int
    delivery: Delivery
    results: dict[str, str] = field(default_factory=dict)
    """For each stage that changed anything, a hash of the change."""

    @property
    def partition(self) -> Partition:
        return Partition(self.wiki, self.delivery.date)


class Backdating(NamedTuple):
    """A load whose rows of some pages were stored as those of the earlier load `since`."""

    load: int
    since: int
    page_ids: list[int] | None
    """None for too many to list."""


@dataclass
class Draft:
    """How far the open load has got."""

    parts: list[Part]
    """All of the wiki's files, as they are so far."""
    done: list[str] = field(default_factory=list)
    revisit: list[int] = field(default_factory=list)
    """Pages to work on although they did not change."""
    revisit_from: str | None = None
    """The first stage to do so. None for all."""
    backdated: dict[int, int] = field(default_factory=dict)
    """Pages whose past was taken back, each with the load from which it is made again."""
    repairs: list[str] = field(default_factory=list)
    """Damaged files whose rows are lacking until it closes."""
    is_visible: bool = False
    """A load that only predicts again is shown while later stages are still to follow."""


class Ledger:
    """Change it only within `Ledger.editing`."""

    def __init__(self, lake: Lake, wiki: str, copy: str = COPIES[0]) -> None:
        self.lake, self.wiki = lake, wiki
        entry = lake.read_json(self.path(copy))
        if entry is None and (wiki in lake.wikis or lake.get(self.path(COPIES[1]))):
            raise DamageError(lake.url(self.path(copy)), "missing")
        entry = entry or {}
        self.loads = [_load(wiki, each) for each in entry.get("loads", ())]
        self.last_number: int = entry.get("last_number", 0)
        """Numbers of forgotten loads are not used again."""
        self.parts = list(map(Part.from_json, entry.get("parts", ())))
        """The files as the last closed load left them."""
        self.draft = _draft(entry.get("draft"), self.parts)
        self.made_with: dict[str, dict[str, str]] = entry.get("made_with", {})
        """For each stage, the versions of the code, models and settings behind all its results."""
        self.sites: dict[str, dict[str, Any]] = entry.get("sites", {})
        self.rereadable: set[str] = set(entry.get("rereadable", ()))
        """Fingerprints of files that hold more than is stored of them."""
        self.incomplete: set[str] = set(entry.get("incomplete", ()))
        """Those of them of which a date erased some text, and was then taken back."""
        self.lost: dict[str, str] = entry.get("lost", {})
        """Files whose sources were lost, as the command that runs each again, by date and name."""
        self.erased: list[int] = entry.get("erased", [])
        """Pages whose erased text may still lie in files that are no longer read."""
        self.copied_labels: dict[str, int] = entry.get("copied_labels", {})
        """Those of them whose tables are in labels with other ids, by a hash of each label."""
        self.outdated: set[int] = set(entry.get("outdated", ()))
        """Loads whose fetched files are yet to be deleted, as they may show withdrawn text."""
        self.templates_erased: set[int] = set(entry.get("templates_erased", ()))
        """Loads of which a template was withdrawn."""
        self.backdatings = [Backdating(*each) for each in entry.get("backdatings", ())]

    @classmethod
    def all(cls, lake: Lake) -> list["Ledger"]:
        ledgers = (cls(lake, wiki) for wiki in sorted({*lake.wikis, *lake.names("ledger")}))
        return [ledger for ledger in ledgers if ledger.loads]

    @classmethod
    def wikis(cls, lake: Lake) -> list[str]:
        return [ledger.wiki for ledger in cls.all(lake)]

    @classmethod
    @contextmanager
    def editing(cls, home: Home, wiki: str) -> Iterator["Ledger"]:
        lake = Lake.of(home.create())
        claim_store(home, lake)
        with home.lock(wiki):
            ledger = cls(Lake.of(home), wiki)
            try:
                yield ledger
            finally:
                if ledger.loads and wiki not in lake.wikis and lake.get(ledger.path()):
                    home.expect(wiki)

    @property
    def published(self) -> list[Load]:
        """The loads that readers see."""
        return self.loads[:-1] if self.draft and not self.draft.is_visible else self.loads

    @property
    def published_files(self) -> FileSet:
        is_hidden = self.draft and not self.draft.is_visible
        return FileSet(self.lake, tuple(self.parts)) if is_hidden else self.files

    @property
    def files(self) -> FileSet:
        """With what the open load has done."""
        return FileSet(self.lake, tuple(self.draft.parts if self.draft else self.parts))

    @property
    def under_repair(self) -> list[str]:
        return self.draft.repairs if self.draft else []

    @property
    def latest(self) -> Partition:
        return max(load.partition for load in self.loads)

    def loads_of(self, date: datetime.date) -> list[Load]:
        return [load for load in self.loads if load.delivery.date == date]

    def open(self, delivery: Delivery, parts: Iterable[Part] | None = None) -> Draft:
        """Begin a load, with these as all of the wiki's files. It is stored by the next `save`."""
        assert self.draft is None
        self.last_number += 1
        self.loads.append(Load(self.wiki, self.last_number, delivery))
        self.draft = Draft(list(self.parts if parts is None else parts))
        return self.draft

    def close(self) -> None:
        """A recomputation that changed nothing leaves no trace."""
        assert self.draft is not None
        delivery = self.loads[-1].delivery
        if self.draft.parts == self.parts and not (delivery.files or delivery.complete):
            self.loads.pop()
            self.last_number -= 1
        else:
            self.backdatings += _backdatings(self.last_number, self.draft.backdated)
        self.parts, self.draft = self.draft.parts, None

    def discard(self) -> None:
        """Drop the open load. It may have brought the stages that it passed up to date."""
        assert self.draft is not None
        for stage in self.draft.done:
            self.made_with.pop(stage, None)
        self.loads.pop()
        self.draft, self.outdated = None, set()

    def reach_of(self, brought: Mapping[int, int]) -> dict[int, int]:
        """For each page and load, the first load whose rows may show what that one brought."""
        reach = dict(brought)
        for load, since, page_ids in self.backdatings:
            for page_id in brought if page_ids is None else brought.keys() & page_ids:
                if brought[page_id] <= load:
                    reach[page_id] = min(reach[page_id], since)
        return reach

    def save(self) -> None:
        entry = {
            "loads": [
                {"number": load.number, "results": load.results, **vars(load.delivery)}
                for load in self.loads
            ],
            "last_number": self.last_number,
            "parts": [part._asdict() for part in self.parts],
            "draft": self.draft and _draft_entry(self.draft, self.parts),
            "made_with": self.made_with,
            "sites": self.sites,
            "rereadable": sorted(self.rereadable),
            "incomplete": sorted(self.incomplete),
            "lost": self.lost,
            "erased": self.erased,
            "copied_labels": self.copied_labels,
            "outdated": sorted(self.outdated),
            "templates_erased": sorted(self.templates_erased),
            "backdatings": self.backdatings,
        }
        for copy in COPIES:
            self.lake.write_json(self.path(copy), entry)

    def incomplete_files(self) -> list[tuple[Partition, str, Path]]:
        """Each with its fingerprint, and where it was."""
        return [
            (load.partition, key, Path(load.delivery.folders.get(key, ""), name))
            for load in self.loads
            for key, name in load.delivery.files.items()
            if key in self.incomplete
        ]

    def path(self, copy: str = COPIES[0]) -> str:
        return f"ledger/{self.wiki}/{copy}"


def _backdatings(load: int, backdated: Mapping[int, int]) -> Iterator[Backdating]:
    pages = defaultdict(list)
    for page_id, since in sorted(backdated.items()):
        pages[since].append(page_id)
    for since, page_ids in pages.items():
        if since < load:
            yield Backdating(load, since, page_ids if len(page_ids) <= MAX_LISTED_PAGES else None)


def _load(wiki: str, entry: dict[str, Any]) -> Load:
    number, results = entry.pop("number"), entry.pop("results")
    date = datetime.date.fromisoformat(entry.pop("date"))
    return Load(wiki, number, Delivery(date, **entry), results)


def _draft_entry(draft: Draft, closed: list[Part]) -> dict[str, Any]:
    """Its files as their difference from the closed ones."""
    old, new = set(closed), set(draft.parts)
    return vars(draft) | {
        "parts": [part._asdict() for part in draft.parts if part not in old],
        "dropped": [part.path for part in closed if part not in new],
        "backdated": list(draft.backdated.items()),
    }


def _draft(entry: dict[str, Any] | None, closed: list[Part]) -> Draft | None:
    if entry is None:
        return None
    dropped = set(entry.pop("dropped"))
    parts = [part for part in closed if part.path not in dropped]
    parts += map(Part.from_json, entry["parts"])
    entry.update(parts=parts, backdated=dict(entry["backdated"]))
    return Draft(**entry)
