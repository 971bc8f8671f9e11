"""The assets that lead from labels to the key model and its evaluation."""

from collections import Counter
from dataclasses import replace

import dagster as dg
import polars as pl
from pydantic import Field

from natkey_dagster.defs.described import described, materialized
from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.methods import OUR_MODEL
from natkey_dagster.keys.evaluation.plan import FEATURE_SETS, Plan
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.precedents import HEADER_PRECISION
from natkey_dagster.store.catalogue.keys import HEADER_THRESHOLDS, KEY_LABELS, TRAINING_FEATURES
from natkey_dagster.training.keys import datasets
from natkey_dagster.training.keys.evaluation import evaluate_keys
from natkey_dagster.training.keys.training import train


class ThresholdsConfig(dg.Config):
    precision: float = Field(
        HEADER_PRECISION,
        gt=0,
        le=1,
        description="How often matching tables must share a key.",
    )


class ModelConfig(dg.Config):
    members: int = Field(Hyperparameters.members, ge=2, description="How many models are averaged.")
    trees: int = Field(Hyperparameters.trees, ge=2, description="Boosted trees in each.")
    epochs: int = Field(Hyperparameters.epochs, ge=1, description="Passes of each one's network.")
    force: bool = Field(
        False, description="Apply these settings even without labels, and skip the comparison."
    )


class AblationConfig(dg.Config):
    feature_sets: list[str] = Field(
        list(FEATURE_SETS),
        description="For the forest: letters of LTS, then families to leave out (LS-header).",
    )
    other_methods: list[str] = Field(
        [*BASELINES, OUR_MODEL],
        description="Baselines, and our model with parts to leave out (natkey-priors).",
    )
    protocols: list[str] = Field(["paper", "unseen"], description="Also: histories, varied, own.")
    quick: bool = Field(
        True, description="Small models and 2 folds. False gives the 10 folds of `natkey evaluate`."
    )
    folds: int | None = Field(None, ge=2, description="Another number of folds.")


@dg.asset(**described(KEY_LABELS), group_name="keys")
def key_labels(home: HomeResource) -> dg.MaterializeResult:
    labels = datasets.store_labels(home.open())
    return materialized(KEY_LABELS, [labels], Counter(labels["source"].to_pylist()))


@dg.asset(**described(HEADER_THRESHOLDS), deps=[key_labels], group_name="keys")
def header_thresholds(home: HomeResource, config: ThresholdsConfig) -> dg.MaterializeResult:
    curve = datasets.store_header_thresholds(home.open(), config.precision)
    return materialized(HEADER_THRESHOLDS, [curve], datasets.stored_header_thresholds(home.open()))


@dg.asset(**described(TRAINING_FEATURES), deps=[key_labels, "table_histories"], group_name="keys")
def training_features(home: HomeResource) -> dg.MaterializeResult:
    return materialized(TRAINING_FEATURES, [datasets.store_training_features(home.open())])


@dg.asset(
    deps=[key_labels, header_thresholds, training_features],
    group_name="keys",
    kinds={"scikitlearn", "mlflow"},
)
def key_model(home: HomeResource, config: ModelConfig) -> dg.MaterializeResult:
    """The key model. New labels train one, which becomes active if it is no worse in
    cross-validation. Without any, this records the shipped model."""
    settings = Hyperparameters(config.members, config.trees, config.epochs)
    labelled, likeness = (
        datasets.stored_training_set(home.open()),
        datasets.stored_likeness(home.open()),
    )
    training = train(labelled, settings, likeness, config.force)
    about = training.model.about
    return dg.MaterializeResult(
        metadata={
            "verdict": training.verdict,
            "model": training.model.id,
            "mlflow run": training.run_id,
            "data version": about["data_version"],
            "labelled tables": about["tables"],
            **about["held_out"],
        }
    )


@dg.asset(
    deps=[key_labels, header_thresholds, training_features],
    group_name="keys",
    kinds={"scikitlearn", "mlflow"},
)
def key_ablation(home: HomeResource, config: AblationConfig) -> dg.MaterializeResult:
    """Cross-validation of the baselines, the paper's forest with each feature set, and our model.
    Each is a run in MLflow's experiment of this name."""
    methods = [*config.other_methods, *config.feature_sets]
    plan = Plan.of(config.protocols, methods, config.folds, config.quick)
    plan = replace(plan, header_precision=datasets.stored_likeness(home.open()).precision)
    examples = datasets.stored_training_set(home.open()).examples
    scores, run_id = evaluate_keys(home.open(), examples, plan)
    f1 = scores.select("protocol", "method", pl.col("^.*_f1$").round(3))
    table = dg.MetadataValue.table([dg.TableRecord(row) for row in f1.iter_rows(named=True)])
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(scores),
            "scores": table,
            "folds": plan.folds,
            "mlflow run": run_id,
        }
    )
