"""The assets that lead from labels to the key model and its evaluation."""

from dataclasses import replace

import dagster as dg
import polars as pl
from pydantic import Field

from natkey_dagster.defs.declaring import LAST, declared
from natkey_dagster.defs.materializing import Results, making
from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.methods import OUR_MODEL
from natkey_dagster.keys.evaluation.plan import FEATURE_SETS, Plan
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.precedents import HEADER_PRECISION
from natkey_dagster.training.keys import datasets
from natkey_dagster.training.keys.evaluation import evaluate_keys
from natkey_dagster.training.keys.recording import build_features, build_labels, training_facts
from natkey_dagster.training.keys.training import train
from natkey_dagster.training.receipts import Facts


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


@dg.asset(**declared("key_labels", "keys"))
def key_labels(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    yield from making(context, home.open(), lambda: build_labels(home.open()))


@dg.asset(**declared("header_thresholds", "keys"))
def header_thresholds(
    context: dg.AssetExecutionContext, home: HomeResource, config: ThresholdsConfig
) -> Results:
    def build() -> Facts:
        datasets.store_header_thresholds(home.open(), config.precision)
        return {"precision": config.precision, **datasets.stored_header_thresholds(home.open())}

    yield from making(context, home.open(), build, config)


@dg.asset(**declared("training_features", "keys"))
def training_features(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    yield from making(context, home.open(), lambda: build_features(home.open()))


@dg.asset(**declared("key_model", "keys"), kinds={"scikitlearn", "mlflow"})
def key_model(
    context: dg.AssetExecutionContext, home: HomeResource, config: ModelConfig
) -> Results:
    """The key model. New labels train one, which becomes active if it is no worse in
    cross-validation. Without any, it is the shipped model."""
    opened = home.open()

    def build() -> Facts:
        settings = Hyperparameters(config.members, config.trees, config.epochs)
        labelled, likeness = datasets.stored_training_set(opened), datasets.stored_likeness(opened)
        return training_facts(train(labelled, settings, likeness, config.force))

    yield from making(context, opened, build, config)


@dg.asset(**declared("key_ablation", "keys", **LAST), kinds={"scikitlearn", "mlflow"})
def key_ablation(
    context: dg.AssetExecutionContext, home: HomeResource, config: AblationConfig
) -> Results:
    """Cross-validation of the baselines, the paper's forest with each feature set, and our model.
    Each is a run in MLflow's experiment of this name."""
    opened = home.open()

    def build() -> Facts:
        methods = [*config.other_methods, *config.feature_sets]
        plan = Plan.of(config.protocols, methods, config.folds, config.quick)
        plan = replace(plan, header_precision=datasets.stored_likeness(opened).precision)
        scores, _ = evaluate_keys(opened, datasets.stored_training_set(opened).examples, plan)
        f1 = scores.select("protocol", "method", pl.col("^.*_f1$").round(3))
        return {"dagster/row_count": len(scores), "scores": f1.to_dicts(), "folds": plan.folds}

    yield from making(context, opened, build, config)
