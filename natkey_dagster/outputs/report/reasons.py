"""Why each table has its key, in the version that its card opens with."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from natkey_dagster.batches import batches
from natkey_dagster.histories.history import History
from natkey_dagster.keys.explain import Explanation, explain_newest
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.outputs.report.cards import Card, Reasons

VERSIONS_AT_ONCE = 2_000

LABELLED = Reasons(["A label in this home says so."])
SUPERSEDED = Reasons(["An earlier model said so. `natkey run --refresh` asks the active one."])
FROM_OTHER_VERSIONS = Reasons(["This rests on other versions of the table than the one shown."])


def with_reasons(cards: Iterable[Card], model: KeyModel) -> Iterator[Card]:
    """The model explains many tables in one call."""
    for batch in batches(cards, lambda card: card.versions, VERSIONS_AT_ONCE):
        explanations = explain_newest(list(map(_up_to_shown, batch)), model)
        for card, explanation in zip(batch, explanations, strict=True):
            card.reasons = _reasons(card, explanation, model)
            yield card


def _up_to_shown(card: Card) -> History:
    history = card.keyed.history
    return replace(history, versions=history.versions[: card.steps[card.shown].position + 1])


def _reasons(card: Card, explanation: Explanation, model: KeyModel) -> Reasons:
    if card.prediction["model"] == "label":
        return LABELLED
    key = explanation.key
    explained = (list(key.columns), key.kind) if key else ([], None)
    if explained != (card.key, card.prediction["key_kind"]):
        return FROM_OTHER_VERSIONS if card.prediction["model"] == model.id else SUPERSEDED
    sentences = list(explanation.reasons)
    if explanation.context:
        sentences.append(f"Its context is {' › '.join(explanation.context.values())}.")
    return Reasons(sentences, explanation.runners_up)
