"""The knowledge-graph relations between the columns of each table, and the facts they state."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from natkey_dagster.dumps.source import Source
from natkey_dagster.histories.history import History, Version
from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Versions
from natkey_dagster.pipeline.ingest.sites import base_url_of, language_of_wiki
from natkey_dagster.relations.facts.extraction import facts_of
from natkey_dagster.relations.facts.records import fact_records
from natkey_dagster.relations.pairs.model import shipped_model
from natkey_dagster.relations.relation import Relation, subject_column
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


class _Wiki(NamedTuple):
    language: str
    base_url: str

    @classmethod
    def of(cls, ledger: Ledger) -> "_Wiki":
        return cls(language_of_wiki(ledger), base_url_of(ledger.loads))


def _plan(context: StageContext) -> Pagewise:
    home = context.home if _is_trained(context.home) else None
    return context.per_table(partial(_relate, home, _Wiki.of(context.ledger)))


def _relate(home: Home | None, wiki: _Wiki, tables: PageSlice) -> Results:
    model = active_relation_model(home) if home else shipped_model()
    keys, source = tables.keys(), Source.of(tables.wiki, wiki.base_url)
    judged = [
        (history, history.representatives()[schema], keys.get(history.id, {}).get(schema, []))
        for history in tables.histories()
        for schema in [history.versions[-1].schema]
    ]
    found = model.predict(
        [version.table for _, version, _ in judged],
        [subject_column(own.table, key) if model.needs_keys else None for _, own, key in judged],
    )
    predictions: list[dict[str, Any]] = []
    facts: list[Any] = []
    for (history, version, key), relations in zip(judged, found, strict=True):
        if not relations:
            continue
        table = {"page_id": history.page_id, "table_id": history.id, "model": model.id}
        predictions += [table | own for own in _in_each_schema(relations, version, history)]
        if (last := history.versions[-1]).valid_to is None:
            stated = facts_of(last.table, relations, model.ranges, wiki.language, model.checker)
            facts += fact_records(stated, history, key, source)
    return {
        RELATION_PREDICTIONS: RELATION_PREDICTIONS.frame(predictions),
        FACTS: FACTS.table(facts),
    }


def _in_each_schema(
    relations: list[Relation], judged: Version, history: History
) -> Iterator[dict[str, Any]]:
    """Only the newest schema is judged. An older one has the relations of the columns it shares."""
    ids = judged.column_ids
    for schema, column_ids in {own.schema: own.column_ids for own in history.versions}.items():
        places = {column_id: place for place, column_id in enumerate(column_ids)}
        for subject, column, relation, probability in relations:
            if subject is not None and column is not None:
                pair = {"subject": places.get(ids[subject]), "object": places.get(ids[column])}
                if None not in pair.values():
                    yield pair | {
                        "schema": schema,
                        "relation": relation,
                        "probability": probability,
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
    code=(
        "relations",
        "values",
        "keys/learning",
        "dumps/source",
        "histories/history",
        "keys/ragged",
        "tables",
    ),
    models=_models,
    settings=lambda home, ledger: _Wiki.of(ledger)._asdict(),
    needs_home=_is_trained,
)
