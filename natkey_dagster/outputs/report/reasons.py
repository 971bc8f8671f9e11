"""Why each table has its key, from the features that the key was chosen on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.keys.explain import Explanation, explain_all
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Key
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.reading import KeyedHistory, published_ledgers
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_key_model
from natkey_dagster.store.ledger import Ledger

VERSIONS_AT_ONCE = 2_000


class Reasons(NamedTuple):
    sentences: Sequence[str]
    runners_up: Sequence[Key] = ()


LABELLED = Reasons(["A label in this home says so."])
SUPERSEDED = Reasons(["An earlier model said so. `natkey run --refresh` asks the active one."])


def with_reasons(
    home: Home, histories: Iterable[KeyedHistory]
) -> Iterator[tuple[KeyedHistory, Reasons]]:
    """Each history with the reasons for the key of its last version."""
    model = active_key_model(home)
    for wiki, of_wiki in groupby(histories, lambda keyed: keyed.wiki):
        [ledger] = published_ledgers(home, wiki)
        for batch in batches(of_wiki, lambda keyed: len(keyed.history.versions), VERSIONS_AT_ONCE):
            reasons = dict(_explain(list(map(Standing, batch)), ledger, model))
            yield from ((keyed, reasons.get(keyed.history.id, LABELLED)) for keyed in batch)


def _explain(
    tables: Sequence[Standing], ledger: Ledger, model: KeyModel
) -> Iterator[tuple[str, Reasons]]:
    """Features stored for an earlier model may not suit this one, so those are measured anew."""
    current = [each for each in tables if each.prediction["model"] == model.id]
    earlier = [each for each in tables if each.prediction["model"] not in (model.id, "label")]
    for group in filter(None, (current, earlier)):
        subjects = list(map(_subject, group))
        if group is current:
            features = _stored_features(ledger, group)
        else:
            features = describe(subjects, None, model.max_arity)
        explanations = explain_all(subjects, features, model)
        for standing, subject, explanation in zip(group, subjects, explanations, strict=True):
            yield standing.id, _reasons(standing, subject, explanation)


def _subject(standing: Standing) -> Subject:
    history = standing.keyed.history
    return Subject(history, history.representatives()[standing.version.schema])


def _stored_features(ledger: Ledger, tables: Sequence[Standing]) -> pl.DataFrame:
    group = ["table_id", "schema", "load"]
    wanted = pl.DataFrame({name: [each.prediction[name] for each in tables] for name in group})
    loads = set(wanted["load"])
    shelf = ledger.shelf(load for load in ledger.published if load.number in loads)
    stored = shelf.read(KEY_FEATURES, page_ids={each.keyed.history.page_id for each in tables})
    return stored.join(wanted.with_row_index("subject"), on=group, maintain_order="left")


def _reasons(standing: Standing, subject: Subject, explanation: Explanation) -> Reasons:
    key = explanation.key
    explained = (list(key.columns), key.kind) if key else ([], None)
    if explained != (standing.key, standing.prediction["key_kind"]):
        return SUPERSEDED
    sentences = list(explanation.reasons)
    if explanation.context:
        sentences.append(f"Its context is {' › '.join(explanation.context.values())}.")
    if subject.version.table.rows != standing.table.rows:
        revision_id = subject.version.revision_id
        sentences.append(f"This was judged on its longest version, of revision {revision_id}.")
    return Reasons(sentences, explanation.runners_up)
