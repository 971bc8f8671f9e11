"""Scores of a home's relation models, logged to MLflow."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.find_relations import find_subjects
from natkey_dagster.relations import t2dv2
from natkey_dagster.relations.combined import CombinedModel
from natkey_dagster.relations.default.model import RelationModel
from natkey_dagster.relations.pairs.model import shipped_model
from natkey_dagster.relations.relation import Predictor
from natkey_dagster.relations.scoring import Score
from natkey_dagster.store.catalogue.relations import RELATION_ABLATION
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import neural_model, trained_relation_model
from natkey_dagster.store.tracking import mlflow_run
from natkey_dagster.training.relations import neural
from natkey_dagster.training.relations.datasets import read_dataset, write_dataset
from natkey_dagster.training.relations.sources import Sources


class Result(NamedTuple):
    model: str
    inputs: str
    tested_on: str
    score: Score
    parameters: Mapping[str, Any]


def build_ablation(home: Home, sources: Sources) -> pa.Table:
    """The default model on held-out synthetic tables; and the paper's, which this trains."""
    model = trained_relation_model(home)
    results = [
        Result("default", inputs, "web-like synthetic", Score(*counts), {"model_id": model.id})
        for inputs, counts in model.ablation.items()
    ]
    if sources.neural:
        with home.lock("neural"):
            for settings, tables, score in neural.train_networks(home, sources):
                scale = asdict(settings) | {"training_tables": tables}
                results.append(Result("neural", settings.inputs, "synthetic", score, scale))
    return write_dataset(home, RELATION_ABLATION, _logged(home, results))


def evaluate(home: Home, archive: Path | None) -> pa.Table:
    """The pairs and paper-like scores on T2Dv2; without it, the stored ablation."""
    model = trained_relation_model(home)
    if archive is None:
        return read_dataset(home, RELATION_ABLATION).to_arrow()
    gold = t2dv2.read_t2dv2(archive)
    counts = zip(model.iris, model.knowledge.fact_counts, strict=True)
    known = {iri for iri, facts in counts if facts >= t2dv2.MIN_FACTS}
    tables = ((own.table, History.of(own.table)) for own in gold)
    keys = [subject for _, subject in find_subjects(tables, home)]
    results = []
    for name, inputs, predictor, parameters in _predictors(home, model):
        scores = {
            "T2Dv2 pairs": t2dv2.score_pairs(predictor, gold, known),
            "T2Dv2 paper-like": t2dv2.score_like_paper(predictor, gold, keys, known),
        }
        results += [Result(name, inputs, *scored, parameters) for scored in scores.items()]
    return _logged(home, results)


def _predictors(
    home: Home, model: RelationModel
) -> Iterator[tuple[str, str, Predictor, Mapping[str, Any]]]:
    shipped = shipped_model()
    for inputs, own in ("all evidence", model), ("no look-up", replace(model, looks_up=False)):
        yield "default", inputs, CombinedModel(own, shipped), {"model_id": model.id}
    if set(shipped.iris) & set(model.iris):
        yield "shipped", "no graph", shipped, {"model_id": shipped.id}
    for settings in neural.variants(Sources.recorded(home)):
        trained = neural_model(home, settings.inputs)
        yield "neural", settings.inputs, trained, asdict(trained.network.settings)


def _logged(home: Home, results: list[Result]) -> pa.Table:
    rows = []
    for model, inputs, tested_on, score, parameters in results:
        metrics = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
        with mlflow_run(home, RELATION_ABLATION.name, f"{model}, {inputs}, {tested_on}"):
            import mlflow

            mlflow.log_params(
                {**parameters, "model": model, "inputs": inputs, "tested_on": tested_on}
            )
            mlflow.log_metrics(metrics | score._asdict())
        rows.append((model, inputs, tested_on, *metrics.values()))
    return RELATION_ABLATION.table(rows)
