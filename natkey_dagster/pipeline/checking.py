"""Every stored file verified, and what is missing or damaged made again or named."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import methodcaller
from pathlib import Path

import polars as pl

from natkey_dagster.errors import DamageError, InputError
from natkey_dagster.keys.model import MODEL_FILE, KeyModel, OutdatedModelError
from natkey_dagster.pipeline.engine.graph import DATASETS
from natkey_dagster.pipeline.engine.runner import finish
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest.guards import lost_name
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.progress import track
from natkey_dagster.store import run_history, warehouse
from natkey_dagster.store.catalogue.sources import REVISIONS, SIGHTINGS, SOURCES, TEMPLATE_SIGHTINGS
from natkey_dagster.store.catalogue.tables import EXTRACTED_TABLES, READINGS, TABLE_ROWS
from natkey_dagster.store.fileset import ALL_PAGES
from natkey_dagster.store.home import FORMAT_VERSION, SETTINGS, Home
from natkey_dagster.store.key_models import active_folder
from natkey_dagster.store.lake import Lake, PageRange, Part
from natkey_dagster.store.ledger import COPIES, Delivery, Ledger
from natkey_dagster.store.relation_models import model_path
from natkey_dagster.store.rewriting import rewritten
from natkey_dagster.tables.files import read_file

_CELLS = (EXTRACTED_TABLES, TABLE_ROWS)
_BY_NAME = {dataset.name: dataset for dataset in DATASETS}


def damaged_files(home: Home) -> Iterator[DamageError]:
    lake, is_published = Lake.of(home), False
    for wiki in _wikis(lake):
        ledgers = [_opened(lake, wiki, copy) for copy in COPIES]
        yield from (each for each in ledgers if isinstance(each, DamageError))
        for ledger in [each for each in ledgers if isinstance(each, Ledger)][:1]:
            yield from _damaged_parts(ledger).values()
            yield from (DamageError(lake.url(p), "not yet repaired") for p in ledger.under_repair)
            is_published |= bool(ledger.published)
    if is_published and not warehouse.is_whole(home):
        yield _damage(home.warehouse)
    yield from run_history.damaged_databases(home)
    for path, read in _model_files(home):
        try:
            read(path)
        except OutdatedModelError:
            pass
        except InputError:
            yield _damage(path)


def _model_files(home: Home) -> Iterator[tuple[Path, Callable[[Path], object]]]:
    """Those of the active models and the labels, each with what reads it."""
    from natkey_dagster.keys.label_archive import ARCHIVE_FILE, load_labels
    from natkey_dagster.relations.default.model import RelationModel

    if folder := active_folder(home):
        yield folder / MODEL_FILE, KeyModel.load
        yield folder / ARCHIVE_FILE, lambda path: load_labels(path.parent)
    if model_path(home).exists():
        yield model_path(home), RelationModel.load
    for path in sorted(home.labels.glob("*.jsonl")):
        yield path, lambda path: list(read_file(path))


def _damage(path: Path) -> DamageError:
    return DamageError(str(path), "damaged" if path.exists() else "missing")


def damaged_settings(root: Path) -> DamageError | None:
    """The loss of `natkey.json`, if the folder's own ledgers show what it said."""
    with suppress(DamageError):
        if Home(root).settings and Home(root).exists:
            return None
    return _damage(root / SETTINGS) if _held_wikis(root) else None


def restore_settings(root: Path) -> None:
    Home(root).save({"format": FORMAT_VERSION, "store": None, "wikis": _held_wikis(root)})


def _held_wikis(root: Path) -> list[str]:
    return sorted({path.parent.name for c in COPIES for path in root.glob(f"data/ledger/*/{c}")})


def dumps_to_run(home: Home) -> list[str]:
    """The commands that bring back sources which were lost."""
    lake = Lake.of(home)
    ledgers = (_opened(lake, wiki, COPIES[0]) for wiki in _wikis(lake))
    return [c for each in ledgers if isinstance(each, Ledger) for c in each.lost.values()]


def repair(home: Home, workers: Workers) -> None:
    """Derive again what can be derived, and note the dumps that hold the rest."""
    for damage in list(run_history.damaged_databases(home)):
        run_history.start_afresh(Path(damage.file))
    lake = Lake.of(home)
    for wiki in _wikis(lake):
        with home.lock(wiki):
            ledgers = [_opened(lake, wiki, copy) for copy in COPIES]
            if not (whole := [each for each in ledgers if isinstance(each, Ledger)]):
                return
            if len(whole) < len(ledgers):
                whole[0].save()
        with Ledger.editing(home, wiki) as ledger:
            if damaged := list(_damaged_parts(ledger)):
                _open_repair(ledger, damaged)
                ledger.save()
            finish(home, ledger, workers)
    if not warehouse.is_whole(home):
        home.warehouse.unlink(missing_ok=True)
    publish_and_tidy(home)


def _wikis(lake: Lake) -> list[str]:
    return sorted({*lake.wikis, *lake.names("ledger")})


def _opened(lake: Lake, wiki: str, copy: str) -> Ledger | DamageError:
    try:
        return Ledger(lake, wiki, copy)
    except DamageError as error:
        return error


def _damaged_parts(ledger: Ledger) -> dict[Part, DamageError]:
    found = {}
    for part in track(
        dict.fromkeys([*ledger.parts, *ledger.files.parts]), f"Checking {ledger.wiki}"
    ):
        try:
            ledger.lake.read(part.path)
        except DamageError as error:
            found[part] = error
    return found


def _open_repair(ledger: Ledger, damaged: list[Part]) -> None:
    """Drop the files, and open a load that revisits their pages, or all if one was under way."""
    ranges = [ALL_PAGES] if ledger.draft else []
    if ledger.draft:
        ledger.close()
    damaged = [part for part in damaged if part in ledger.parts]
    ledger.parts = [part for part in ledger.parts if part not in damaged]
    draft = ledger.open(Delivery(ledger.latest.date))
    draft.repairs = [part.path for part in damaged]
    for part in damaged:
        dataset = _BY_NAME[part.dataset]
        if dataset in SOURCES or (dataset in _CELLS and _lacks_sources(ledger, part.pages)):
            _note_lost(ledger, part)
        if dataset in SOURCES:
            continue
        ranges.append(part.pages)
        page_ids = _page_ids(ledger, part.pages)
        if dataset.keeps_past:
            draft.backdated |= dict.fromkeys(page_ids, 1)
        cleared = READINGS if dataset in _CELLS else dataset
        clear = methodcaller("remove", pl.col("page_id").is_between(*part.pages))
        draft.parts = list(rewritten(ledger.files, ledger.wiki, cleared, page_ids, clear).parts)
    draft.revisit = sorted({each for pages in ranges for each in _page_ids(ledger, pages)})


def _page_ids(ledger: Ledger, pages: PageRange) -> set[int]:
    held = ledger.files.within(pages)
    seen = (held.read(each, ["page_id"]) for each in (SIGHTINGS, TEMPLATE_SIGHTINGS))
    return set(pl.concat(seen)["page_id"].unique())


def _lacks_sources(ledger: Ledger, pages: PageRange) -> bool:
    return not ledger.files.within(pages).read(REVISIONS, ["has_sources"])["has_sources"].all()


def _note_lost(ledger: Ledger, part: Part) -> None:
    """What a forgotten load stored is kept only because a later one holds it too."""
    forgotten = set(range(part.first_load, part.run + 1)) - {each.number for each in ledger.loads}
    for load in ledger.loads:
        date, folders = load.delivery.date, load.delivery.folders
        if part.first_load <= load.number and (forgotten or load.number <= part.run):
            for key, name in load.delivery.files.items():
                path = shlex.quote(str(Path(folders.get(key, ""), name)))
                command = f"natkey run {path} --wiki {ledger.wiki} --date {date}"
                ledger.lost[lost_name(date, name)] = command
                ledger.rereadable.add(key)
