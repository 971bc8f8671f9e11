"""The figures and first rows that a materialization shows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg
import polars as pl

from natkey_dagster.defs.states import HomeState, State
from natkey_dagster.pipeline.engine.graph import BY_NAME
from natkey_dagster.pipeline.engine.provenance import WAREHOUSE
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.pipeline.summary import summarize
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.pages import PAGE_TITLES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.run_history import PREVIEW
from natkey_dagster.store.tracking import run_url
from natkey_dagster.training.receipts import receipt_of
from natkey_dagster.training.steps import STEPS

Metadata = dict[str, Any]

ROW_COUNT = "dagster/row_count"
PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 80
NAMES = ("page_title", "title", "key_names", "column_name", "column_names")
"""The only text of a wiki that previews show, and they show it first."""
CODES = ("table_id", "key_table_id", "kind", "key_kind", "change", "relation", "model", "unit")
_TALLIES = {
    KEY_PREDICTIONS: {
        "tables": pl.col("is_newest"),
        "tables with a key": pl.col("is_newest") & pl.col("key_kind").is_not_null(),
    }
}


def metadata_of(now: HomeState, states: Sequence[State]) -> Iterator[Metadata]:
    """For each of these states of one asset."""
    asset = states[0].asset
    if asset not in BY_NAME:
        yield _of_warehouse(now.home) if asset == WAREHOUSE else _of_step(now.home, states[0])
        return
    partitions = [state.partition for state in states if state.partition]
    for wiki in dict.fromkeys(partition.wiki for partition in partitions):
        ledger = now.ledgers[wiki]
        dates = [ledger.loads_of(each.date) for each in partitions if each.wiki == wiki]
        numbers = [[load.number for load in loads] for loads in dates]
        for loads, found in zip(dates, _of_loads(ledger, asset, numbers), strict=True):
            names = [name for load in loads for name in load.delivery.files.values()]
            yield found | ({"files": names} if asset == STAGES[0].name else {})


def as_table(rows: Sequence[Mapping[str, Any]]) -> dg.TableMetadataValue:
    """A table, unlike Markdown, shows a wiki's text as text."""
    records = [dg.TableRecord({name: _shown(cell) for name, cell in row.items()}) for row in rows]
    return dg.MetadataValue.table(records, dg.TableSchema(list(map(dg.TableColumn, rows[0]))))


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))[:PREVIEW_CHARACTERS]
    text = f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)
    return text[:PREVIEW_CHARACTERS]


def _of_loads(ledger: Ledger, asset: str, groups: Sequence[list[int]]) -> Iterator[Metadata]:
    """Of the current rows that each group of loads added. Older files are not opened."""
    dataset = BY_NAME[asset].outputs[0]
    tallies = {ROW_COUNT: pl.lit(True)} | _TALLIES.get(dataset, {})
    counts: Counter[tuple[str, int]] = Counter()
    needed = {"load", *(name for each in tallies.values() for name in each.meta.root_names())}
    for rows in _since(ledger, dataset, min(map(min, groups))).frames(dataset, sorted(needed)):
        for load, *sums in rows.select("load", **tallies).group_by("load").sum().iter_rows():
            counts.update({(name, load): count for name, count in zip(tallies, sums, strict=True)})
    for loads in groups:
        found: Metadata = {name: sum(counts[name, load] for load in loads) for name in tallies}
        yield found | ({PREVIEW: _preview(ledger, dataset, loads)} if found[ROW_COUNT] else {})


def _since(ledger: Ledger, dataset: Dataset, load: int) -> FileSet:
    files = ledger.files.of(dataset)
    return files.only([part for part in files.parts if part.run >= load])


def _preview(ledger: Ledger, dataset: Dataset, loads: list[int]) -> dg.TableMetadataValue:
    plain = [name for name, type_ in dataset.types.items() if name in CODES or _is_number(type_)]
    columns = [*(name for name in NAMES if name in dataset.types), *plain]
    files = _since(ledger, dataset, min(loads))
    rows = next(files.frames(dataset, columns, where=pl.col("load").is_in(loads)))
    rows = rows.head(PREVIEW_ROWS)
    pages = ledger.files.read(PAGE_TITLES, ["page_id", "page_title"], rows["page_id"])
    titles = dict(pages.iter_rows())
    first = {"page_title": pl.col("page_id").replace_strict(titles, default=None)}
    return as_table(rows.select(**first).hstack(rows.drop(*first, strict=False)).to_dicts())


def _is_number(type_: pl.DataType) -> bool:
    return type_.is_numeric() or type_.is_temporal() or type_ in (pl.Boolean, pl.List(pl.Int32))


def _of_step(home: Home, state: State) -> Metadata:
    step = STEPS.get(state.asset)
    found: Metadata = {"model": state.provenance.data_version} if step and step.model_id else {}
    if not (step and (receipt := receipt_of(home, step.name))):
        return found
    for name, fact in receipt.facts.items():
        found[name] = as_table(fact) if fact and isinstance(fact, list) else fact
    if receipt.mlflow_run and (url := run_url(home, receipt.mlflow_run)):
        found |= {"mlflow run": receipt.mlflow_run, "in MLflow": dg.MetadataValue.url(url)}
    if step.dataset and (files := step.stored(home)):
        rows = pl.scan_parquet(files[0], glob=False)
        found[ROW_COUNT] = rows.select(pl.len()).collect().item()
        if first := rows.select(*step.dataset.types).head(PREVIEW_ROWS).collect().to_dicts():
            found[PREVIEW] = as_table(first)
    return found


def _of_warehouse(home: Home) -> Metadata:
    wikis = summarize(home)
    return {
        "path": dg.MetadataValue.path(home.warehouse),
        ROW_COUNT: sum(wiki.tables for wiki in wikis),
        "tables with a key": sum(wiki.keyed_tables for wiki in wikis),
    } | ({"wikis": as_table([wiki._asdict() for wiki in wikis])} if wikis else {})
