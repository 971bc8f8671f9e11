"""What each part of the model earns: python -m benchmarks.keys.ablation HOME [PART...]

Each model is fitted once, and scored on all labelled tables by the members that left them out. The
runs go to the home's MLflow store. `natkey evaluate --method natkey-PART` fits one in every fold.
"""

import sys

from natkey_dagster.keys.evaluation.estimators import KeyEstimator
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.hyperparameters import PARTS
from natkey_dagster.memory import few_collections
from natkey_dagster.store.home import Home
from natkey_dagster.store.tracking import mlflow_run
from natkey_dagster.training.keys.evaluation import EXPERIMENT


@few_collections()
def main(home: str, *parts: str) -> None:
    examples = Examples.shipped()
    for without in [(part,) for part in parts] or [(), *zip(PARTS)]:
        estimator, name = (
            KeyEstimator(without=without).fit(examples),
            "-".join(["natkey", *without]),
        )
        with mlflow_run(Home.at(home), EXPERIMENT, f"all labels: {name}"):
            import mlflow

            mlflow.log_params(estimator.get_params() | {"data_version": examples.version})
            mlflow.log_metrics(estimator.model_.about["held_out"])
        print(name, estimator.model_.about["held_out"], flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
