"""Relations for tables that are in no home: the discovered key is the subject."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from natkey_dagster.histories.history import History
from natkey_dagster.relations.relation import Predictor, Relation, subject_column
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import neural_model, required_relation_model
from natkey_dagster.tables.table import Table

Followed = tuple[Table, History]


def chosen_model(home: Home, neural: bool = False) -> Predictor:
    """The home's default model or its neural one. A HomeError says how to get a missing one."""
    return neural_model(home) if neural else required_relation_model(home)


def find_relations(
    tables: Iterable[Followed], model: Predictor, home: Home
) -> Iterator[tuple[Table, int | None, list[Relation]]]:
    """Each table with its subject column and its relations, in the order given."""
    for table, subject in find_subjects(tables, home):
        yield table, subject, model.predict([table], [subject])[0]


def find_subjects(tables: Iterable[Followed], home: Home) -> Iterator[tuple[Table, int | None]]:
    """Keys are looked for only in tables without a `subject_column`."""
    key_model = None
    for is_stated, run in groupby(tables, key=lambda each: each[0].subject_column is not None):
        if is_stated:
            yield from ((table, table.subject_column) for table, _ in run)
            continue
        from natkey_dagster.pipeline.find_keys import find
        from natkey_dagster.store.key_models import active_key_model

        key_model = key_model or active_key_model(home)
        for found in find(run, key_model):
            key = found.prediction.key
            yield found.table, subject_column(found.table, key.columns if key else ())
