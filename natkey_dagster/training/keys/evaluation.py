"""The paper's evaluation, logged to MLflow: one run per protocol and method, under one parent."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from natkey_dagster.keys.evaluation.figures import precision_recall_figure
from natkey_dagster.keys.evaluation.methods import OUR_MODEL
from natkey_dagster.keys.evaluation.plan import Plan
from natkey_dagster.keys.evaluation.protocols import PROTOCOLS, Result, cross_validate
from natkey_dagster.keys.evaluation.statistics import arity_distribution, gain_ratios
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.hyperparameters import QUICK
from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.store.tracking import mlflow_run

EXPERIMENT = "key_ablation"
KEY_KINDS = ("global", "local")


def evaluate_keys(home: Home, examples: Examples, plan: Plan) -> tuple[pl.DataFrame, str]:
    """A row of metrics for each protocol and method, and the id of the parent run."""
    protocols = plan.protocols_for(examples)
    rows: list[dict[str, Any]] = []
    with mlflow_run(home, EXPERIMENT, _run_name(protocols, plan)) as parent:
        import mlflow

        parameters = {
            "data_version": examples.version,
            "folds": plan.folds,
            "forest_trees": plan.forest_trees,
            "header_precision": plan.header_precision,
            **{name: getattr(plan.settings, name) for name in ("members", "trees", "epochs")},
        }
        mlflow.log_params(parameters)
        for protocol in protocols:
            say(f"Protocol {protocol}: {', '.join(plan.methods)}.")
            results = cross_validate(
                examples,
                PROTOCOLS[protocol],
                plan.methods,
                plan.folds,
                plan.settings,
                plan.forest_trees,
                plan.header_precision,
            )
            rows += _log_runs(protocol, results, parameters)
            _log_overview(protocol, results, examples, plan)
        scores = pl.DataFrame(rows)
        _log_table(scores, "scores")
        return scores, parent.info.run_id


def _run_name(protocols: list[str], plan: Plan) -> str:
    methods = ", ".join(plan.methods) if len(plan.methods) < 4 else f"{len(plan.methods)} methods"
    size = "quick" if plan.settings == QUICK else "full"
    return f"{' + '.join(protocols)}: {methods} ({plan.folds} folds, {size})"


def _log_runs(
    protocol: str, results: Mapping[str, Result], parameters: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    import mlflow

    for method, result in results.items():
        about = {"protocol": protocol, "method": method, "tables": len(result.labels)}
        metrics = result.metrics()
        with mlflow.start_run(run_name=f"{protocol}: {method}", nested=True):
            mlflow.log_params(about | parameters)
            mlflow.log_metrics(metrics)
            _log_table(result.errors(), "errors")
            _log_table(result.curves(), "precision_recall")
        yield about | metrics


def _log_overview(
    protocol: str, results: Mapping[str, Result], examples: Examples, plan: Plan
) -> None:
    """Figure 3 and Tables 1 and 3 of the paper, for the tables that the protocol scores."""
    import mlflow

    scored = examples.where(examples.is_from(PROTOCOLS[protocol].source))
    curves = {method: result.curves() for method, result in results.items()}
    mlflow.log_figure(precision_recall_figure(curves), f"{protocol}/precision_recall.png")
    _log_table(gain_ratios(scored, plan.header_precision), f"{protocol}/gain_ratios")
    keys = {
        f"labelled {kind}": [key for each in scored.keys[kind] for key in each]
        for kind in KEY_KINDS
    }
    last = results.get(OUR_MODEL) or list(results.values())[-1]
    arities = arity_distribution(keys).join(
        arity_distribution({f"predicted {kind}": last.answers(kind) for kind in KEY_KINDS}),
        on="arity",
        maintain_order="left",
    )
    _log_table(arities, f"{protocol}/arity")


def _log_table(table: pl.DataFrame, name: str) -> None:
    """In the layout that MLflow's UI shows as a table."""
    import mlflow

    mlflow.log_table(table.to_dict(as_series=False), f"{name}.json")
