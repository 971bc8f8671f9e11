"""The knowledge-graph relations between the columns of each table, and the facts that they state."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from natkey_dagster.dumps.source import Source
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.engine.context import StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Task, Versions
from natkey_dagster.pipeline.ingest.sites import site_of
from natkey_dagster.relations.facts.extraction import facts_of
from natkey_dagster.relations.facts.fact import Fact
from natkey_dagster.relations.facts.iris import entity_namespace, row_iri, table_iri, unlinked_iri
from natkey_dagster.relations.pairs.model import shipped_model
from natkey_dagster.relations.ranges import XSD
from natkey_dagster.relations.relation import subject_column
from natkey_dagster.store.catalogue.facts import FACTS
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.histories import HISTORIES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.relation_models import (
    active_relation_model,
    active_relation_model_id,
    model_path,
)
from natkey_dagster.tables.table import Item
from natkey_dagster.values.language import language_of


class _Wiki(NamedTuple):
    language: str
    base_url: str

    @classmethod
    def of(cls, ledger: Ledger) -> "_Wiki":
        base_url = max((load.delivery.base_url for load in ledger.loads), default="")
        return cls(language_of(ledger.wiki, site_of(ledger).language), base_url)


def _plan(context: StageContext) -> Iterator[Task]:
    home = context.home if _is_trained(context.home) else None
    return context.per_table(partial(_relate, home, _Wiki.of(context.ledger)))


def _relate(home: Home | None, wiki: _Wiki, tables: PageSlice) -> Results:
    model = active_relation_model(home) if home else shipped_model()
    keys, source = tables.keys(), Source.of(tables.wiki, wiki.base_url)
    groups = [
        (history, version, keys.get(history.id, {}).get(version.schema, []))
        for history in tables.histories()
        for version in history.representatives().values()
    ]
    found = model.predict(
        [version.table for _, version, _ in groups],
        [subject_column(own.table, key) if model.needs_keys else None for _, own, key in groups],
    )
    predictions, facts = [], []
    for (history, version, key), relations in zip(groups, found, strict=True):
        group = {"page_id": history.page_id, "table_id": history.id, "schema": version.schema}
        group["model"] = model.id
        predictions += [group | own._asdict() for own in relations if not own.is_of_page]
        last = history.versions[-1]
        if relations and last.schema == version.schema and last.valid_to is None:
            stated = facts_of(last.table, relations, model.ranges, wiki.language, model.checker)
            facts += _records(stated, history, key, source)
    return {
        RELATION_PREDICTIONS: RELATION_PREDICTIONS.frame(predictions),
        FACTS: FACTS.frame(facts),
    }


def _records(
    facts: Sequence[Fact], history: History, key: list[int], source: Source
) -> Iterator[dict[str, Any]]:
    """An object without a link is a literal, unless other facts are about it."""
    table, namespace = table_iri(source, history.page_id, history.id), entity_namespace(source)
    rows = history.versions[-1].table.rows
    subjects = {(fact.relation.subject, fact.subject) for fact in facts}
    places: Counter[int] = Counter()

    def local_iri(row: int, column: int | None, item: Item) -> str | None:
        if item.link or column is None:
            return None
        if key == [column] and len({*rows[row][column].split()} - {*item.text.split()}) < 3:
            return row_iri(table, [rows[row][column]])
        return unlinked_iri(table, column, item.text)

    for row, (subject_column, column, relation, probability), subject, item, literal, status in facts:
        value: tuple[str | None, str | None] = item.text, f"{XSD}string"
        if literal:
            value = literal.text, literal.datatype
        elif item.link or (column, item) in subjects:
            value = local_iri(row, column, item), None
        places[row] += 1
        yield {
            "page_id": history.page_id,
            "table_id": history.id,
            "row_index": row,
            "place": places[row],
            "subject_column": subject_column,
            "subject_text": subject.text,
            "subject_link": subject.link,
            "subject": local_iri(row, subject_column, subject),
            "relation": relation,
            "object_column": column,
            "object_text": item.text,
            "object_link": item.link,
            "object": value[0],
            "datatype": value[1],
            "probability": probability,
            "status": status,
            "namespace": namespace,
        }


def _is_trained(home: Home) -> bool:
    return model_path(home).exists()


def _models(home: Home, ledger: Ledger) -> Versions:
    return {"relation_model": active_relation_model_id(home)}


STAGE = Stage(
    "relation_predictions",
    "Finding relations",
    _plan,
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(RELATION_PREDICTIONS, FACTS),
    code=("relations", "values", "dumps/source"),
    models=_models,
    settings=lambda home, ledger: _Wiki.of(ledger)._asdict(),
    needs_home=_is_trained,
)
