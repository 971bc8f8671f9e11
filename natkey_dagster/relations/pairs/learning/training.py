"""From labelled, unlabelled and synthetic tables to a pair model."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from natkey_dagster.progress import track
from natkey_dagster.relations import storage
from natkey_dagster.relations.pairs.learning import fitting
from natkey_dagster.relations.pairs.learning.examples import Example, passed_on, varied
from natkey_dagster.relations.pairs.lexicon import Lexicon
from natkey_dagster.relations.pairs.model import PairModel
from natkey_dagster.relations.ranges import Range
from natkey_dagster.tables.table import Table

STEPS = 2600
_VARIED_COPIES = 7
_MIN_SYNTHETIC_COLUMNS = 6


def learn_pair_model(
    labelled: Sequence[Example],
    held_out: Sequence[Example],
    synthetic: Sequence[Example],
    corpus: Iterable[Table],
    lexicon: Lexicon,
    ranges: Mapping[str, Range],
    steps: int = STEPS,
) -> PairModel:
    """`held_out` only calibrates, so it should be drawn at random from real tables."""
    rng = random.Random(0)
    counts = Counter(own.relation for example in synthetic for own in example.relations)
    common = {iri for iri, count in counts.items() if count >= _MIN_SYNTHETIC_COLUMNS}
    iris = sorted(common | {own.relation for example in labelled for own in example.relations})
    places = {iri: place for place, iri in enumerate(iris)}

    def encoded(examples: Iterable[Example]) -> list[fitting.Encoded]:
        return [fitting.encode(own, lexicon, places) for own in track(examples, "Reading tables")]

    real, made_up = encoded(labelled), encoded(synthetic)
    vocabulary = fitting.vocabulary_of(real + made_up)
    real += encoded(passed_on(labelled, corpus))
    real += encoded(varied(own, rng) for own in labelled for _ in range(_VARIED_COPIES))
    weights = fitting.fit(real, made_up, vocabulary, len(iris), steps)
    weights = fitting.calibrated(weights, encoded(held_out), vocabulary)
    kept: dict[str, Sequence] = {iri: ranges[iri] for iri in iris if iri in ranges}
    model = PairModel(iris, kept, lexicon, vocabulary, weights)
    return replace(model, id=storage.content_id(model))
