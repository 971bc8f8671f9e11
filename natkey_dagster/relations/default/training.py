"""Training the default model. Every weight and the threshold are fitted on synthetic tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np
import polars as pl

from natkey_dagster.keys.learning.threads import one_thread
from natkey_dagster.progress import track
from natkey_dagster.relations import storage
from natkey_dagster.relations.default.evidence import Evidence
from natkey_dagster.relations.default.knowledge import Knowledge
from natkey_dagster.relations.default.model import RelationModel, candidates
from natkey_dagster.relations.default.ranker import Ranker
from natkey_dagster.relations.default.study import Study
from natkey_dagster.relations.default.web_tables import WebTable
from natkey_dagster.relations.ranges import ranges_of
from natkey_dagster.relations.scoring import Score

TABLES = (800, 14_000)
"""The fewest and the most web-like tables to fit on. In between, one for every ten facts."""
_THRESHOLDS = np.arange(0.25, 0.51, 0.025).round(3).tolist()


@one_thread()
def train_model(study: Study, tables: int | None = None) -> RelationModel:
    count = tables or int(np.clip(study.graph.facts.height // 10, *TABLES))
    knowledge, source = study.knowledge(with_held_out=False), study.web_tables()

    def draw(count: int, purpose: str) -> Iterator[WebTable]:
        return (source.draw() for _ in track(range(count), purpose))

    class_ranker = _fit_classes(knowledge, draw(count // 4, "Learning classes"))
    relation_ranker = _fit_relations(knowledge, class_ranker, draw(count, "Learning relations"))
    iris = study.graph.relations["iri"].to_list()
    model = RelationModel(iris, knowledge, class_ranker, relation_ranker, min(_THRESHOLDS), {})
    model = replace(
        model, threshold=_best_threshold(model, draw(count // 6, "Setting the threshold"))
    )
    ablation = _ablation(model, list(draw(count // 16, "Drawing test tables")))
    model = replace(
        model,
        knowledge=study.knowledge(with_held_out=True),
        ablation=ablation,
        ranges=dict(ranges_of(study.graph)),
        sampled=study.graph.relations.filter(~pl.col("is_whole"))["relation"].to_list(),
    )
    return replace(model, id=storage.content_id(model))


def _evidence(knowledge: Knowledge, example: WebTable) -> Evidence:
    return Evidence(knowledge, example.table, 0, example.hidden)


def _fit_classes(knowledge: Knowledge, examples: Iterable[WebTable]) -> Ranker:
    groups, truths = [], []
    for example in examples:
        groups.append(_evidence(knowledge, example).of_classes())
        truths.append(np.arange(len(knowledge.usage.sizes)) == example.subject_class)
    return Ranker.fit(groups, truths, trees=80)


def _fit_relations(
    knowledge: Knowledge, class_ranker: Ranker, examples: Iterable[WebTable]
) -> Ranker:
    groups, truths = [], []
    for example in examples:
        for column, own in candidates(_evidence(knowledge, example), class_ranker).items():
            groups.append(own.features)
            truths.append(own.relations == example.relations.get(column, -1))
    return Ranker.fit(groups, truths, trees=160)


def _outcomes(
    model: RelationModel, examples: Iterable[WebTable]
) -> Iterator[tuple[str | None, float, str | None]]:
    """For each column: the relation found, its probability, and the true relation."""
    for table, _, truth, hidden in examples:
        found = {
            own.object: (own.relation, own.probability) for own in model.relations(table, 0, hidden)
        }
        for column in range(1, table.width):
            relation, probability = found.get(column, (None, 0.0))
            yield relation, probability, model.iris[truth[column]] if column in truth else None


def _best_threshold(model: RelationModel, examples: Iterable[WebTable]) -> float:
    """The middle one of those that are about as good as any."""
    outcomes = list(_outcomes(model, examples))

    def f1(threshold: float) -> float:
        return Score.of(
            (found if p >= threshold else None, truth) for found, p, truth in outcomes
        ).f1

    best = max(map(f1, _THRESHOLDS))
    return median_low(own for own in _THRESHOLDS if f1(own) >= best - 0.01)


def _ablation(model: RelationModel, examples: list[WebTable]) -> dict[str, Sequence[int]]:
    unlinked = [own._replace(hidden=own.hidden._replace(entities=True)) for own in examples]

    def headless(tables: list[WebTable]) -> list[WebTable]:
        return [own._replace(table=replace(own.table, header=[], caption="")) for own in tables]

    variants = {
        "all evidence": examples,
        "no look-up": unlinked,
        "no headers": headless(examples),
        "neither": headless(unlinked),
    }
    return {
        name: Score.of((found, truth) for found, _, truth in _outcomes(model, tables))
        for name, tables in variants.items()
    }
