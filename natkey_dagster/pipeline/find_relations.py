"""Relations for tables that are in no home."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from natkey_dagster.batches import batches
from natkey_dagster.histories.history import History
from natkey_dagster.relations.relation import Predictor, Relation, subject_column
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import active_relation_model, neural_model
from natkey_dagster.tables.table import Table

Followed = tuple[Table, History]
_CELLS_AT_ONCE = 50_000


def chosen_model(home: Home, neural: bool = False) -> Predictor:
    """The home's model, or else the shipped one. A HomeError says how to get a neural one."""
    return neural_model(home) if neural else active_relation_model(home)


def find_relations(
    tables: Iterable[Followed], model: Predictor, home: Home
) -> Iterator[tuple[Table, list[Relation]]]:
    """Each table with its relations, in the order given."""
    keyed = find_subjects(tables, home) if model.needs_keys else ((own, None) for own, _ in tables)
    for batch in batches(keyed, lambda own: (len(own[0].rows) + 1) * own[0].width, _CELLS_AT_ONCE):
        some, subjects = zip(*batch, strict=True)
        yield from zip(some, model.predict(some, subjects), strict=True)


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
