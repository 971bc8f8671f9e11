"""Why each table has its key, from the features that the key was chosen on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.keys.explain import Explanation, explain_all
from natkey_dagster.keys.features import Subject
from natkey_dagster.keys.prediction import Key
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.key_models import active_key_model
from natkey_dagster.pipeline.reading import KeyedHistory, published_ledgers
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.home import Home
from natkey_dagster.store.shelf import Shelf

VERSIONS_AT_ONCE = 2_000


class Reasons(NamedTuple):
    sentences: Sequence[str]
    runners_up: Sequence[Key] = ()


def with_reasons(
    home: Home, histories: Iterable[KeyedHistory]
) -> Iterator[tuple[KeyedHistory, Reasons]]:
    """Each history with the reasons for the key of its last version."""
    model = active_key_model(home)
    for wiki, of_wiki in groupby(histories, lambda keyed: keyed.wiki):
        [ledger] = published_ledgers(home, wiki)
        shelf = ledger.shelf(ledger.published).of(KEY_FEATURES)
        for batch in batches(of_wiki, lambda keyed: len(keyed.history.versions), VERSIONS_AT_ONCE):
            tables = list(map(Standing, batch))
            subjects = list(map(_subject, tables))
            explanations = explain_all(subjects, _features(shelf, tables), model)
            yield from zip(batch, map(_reasons, tables, subjects, explanations), strict=True)


def _subject(standing: Standing) -> Subject:
    history = standing.keyed.history
    return Subject(history, history.representatives()[standing.version.schema])


def _features(shelf: Shelf, tables: Sequence[Standing]) -> pl.DataFrame:
    group = ["table_id", "schema", "load"]
    wanted = pl.DataFrame({name: [each.prediction[name] for each in tables] for name in group})
    stored = shelf.read(KEY_FEATURES, page_ids={each.keyed.history.page_id for each in tables})
    return stored.join(wanted.with_row_index("subject"), on=group, maintain_order="left")


def _reasons(standing: Standing, subject: Subject, explanation: Explanation) -> Reasons:
    if standing.prediction["model"] == "label":
        return Reasons(["A label in this home says so."])
    key = explanation.key
    explained = (list(key.columns), key.kind) if key else ([], None)
    if explained != (standing.key, standing.prediction["key_kind"]):
        return Reasons(["An earlier model said so. The active one differs: see run --refresh."])
    sentences = list(explanation.reasons)
    if explanation.context:
        sentences.append(f"Its context is {' › '.join(explanation.context.values())}.")
    if subject.version.table.rows != standing.table.rows:
        revision_id = subject.version.revision_id
        sentences.append(f"This was judged on its longest version, of revision {revision_id}.")
    return Reasons(sentences, explanation.runners_up)
