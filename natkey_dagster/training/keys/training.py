"""Train a key model for a home, or build one like the shipped model from label files alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.evaluation.gate import Comparison, compare
from natkey_dagster.keys.fitting import Hyperparameters, fit_model
from natkey_dagster.keys.label_archive import save_labels
from natkey_dagster.keys.labels import USUAL_ARITY, LabelSet, arity_for, read_labels
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.synthetic_tables import made_up_exports
from natkey_dagster.progress import progress, say
from natkey_dagster.store.key_models import activate, active_key_model, model_folder, register

if TYPE_CHECKING:
    from natkey_dagster.training.keys.labels import TrainingSet


class Training(NamedTuple):
    model: KeyModel
    is_new: bool
    is_active: bool
    comparisons: dict[str, Comparison]
    run_id: str

    @property
    def verdict(self) -> str:
        if not self.is_new:
            return f"There are no new labels, so model {self.model.id} stays active."
        if self.is_active and not self.comparisons:
            return f"Model {self.model.id} is now active."
        if self.is_active:
            return f"Model {self.model.id} is now active: cross-validation shows no real loss."
        return f"Model {self.model.id} is worse in cross-validation. It is kept, but not active."


def train(
    training: "TrainingSet",
    settings: Hyperparameters,
    header_thresholds: np.ndarray | None = None,
    force: bool = False,
) -> Training:
    """Fit a model unless the active one has seen the same labels, and activate it if no worse.

    With `force` it is fitted and activated in any case.
    """
    home = training.home
    with home.create().lock("key-model"):
        if not force and (model := _model_of(training)):
            activate(home, model)
            return Training(model, False, True, {}, register(home, model, {}, is_active=True))
        _warn_of_unreachable_keys(training)
        comparisons = {}
        if not force and training.own:
            comparisons = compare(training.kept(home).examples, training.examples, training.is_own)
        with progress("Fitting the key model", None):
            model = fit_model(training.examples, settings, header_thresholds)
        save_labels(model_folder(home, model.id), training.own)
        model.save(model_folder(home, model.id))
        is_active = not any(each.is_worse for each in comparisons.values())
        metrics = {
            f"gate_{part}_f1_{side}": getattr(comparison, side)
            for part, comparison in comparisons.items()
            for side in ("before", "after")
        }
        run_id = register(home, model, metrics, is_active)
        if is_active:
            activate(home, model)
        return Training(model, True, is_active, comparisons, run_id)


def build(
    paths: Sequence[Path], dumps: Path | None, folder: Path, settings: Hyperparameters
) -> KeyModel:
    """Write a model of these labels and the made-up exports, with its features, to a folder."""
    examples = LabelSet([]).examples(USUAL_ARITY)
    for path in paths:
        for each in read_labels(path, dumps):
            examples += each.examples(arity_for(each.labels))
    examples += LabelSet(made_up_exports()).examples(USUAL_ARITY)
    with progress("Fitting the key model", None):
        model = fit_model(examples, settings)
    examples.save(folder)
    model.save(folder)
    return model


def _model_of(training: "TrainingSet") -> KeyModel | None:
    """The active or the shipped model, if it has seen just these examples."""
    try:
        models = [active_key_model(training.home), KeyModel.shipped()]
    except InputError as error:
        say(f"The active model will be fitted anew. {error}")
        models = [KeyModel.shipped()]
    return next(
        (each for each in models if each.about["data_version"] == training.examples.version), None
    )


def _warn_of_unreachable_keys(training: "TrainingSet") -> None:
    own = training.examples.where(training.is_own)
    keys = sum(map(len, own.keys["any"]))
    if missing := keys - int(own.is_key("any").sum()):
        say(
            f"{missing} of your {keys} keys cannot be learnt: their columns lie too far apart to "
            "be a candidate, or their table has no data rows."
        )
