"""Train a key model for a home, and activate it unless it is worse."""

from typing import TYPE_CHECKING, NamedTuple

from natkey_dagster.errors import InputError
from natkey_dagster.keys.adapting import FEWEST_TO_REFIT, adapted, needs_fitting
from natkey_dagster.keys.fitting import about_training, fit_model
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.precedents import Likeness
from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import activate, keep, set_labels_aside, trained_key_model
from natkey_dagster.training.keys.labels import TrainingSet, kept_labels
from natkey_dagster.training.keys.registry import register

if TYPE_CHECKING:
    from natkey_dagster.keys.evaluation.gate import Comparison


class Training(NamedTuple):
    model: KeyModel
    is_new: bool
    """Whether it is another model than the one that was active."""
    is_active: bool
    comparisons: dict[str, "Comparison"]
    run_id: str

    @property
    def verdict(self) -> str:
        if not self.is_new:
            return f"There are no new labels, so model {self.model.id} stays active."
        if self.model.id == KeyModel.shipped().id:
            return f"The shipped model {self.model.id} is active again."
        if self.is_active and not self.comparisons:
            return f"Model {self.model.id} is now active."
        if self.is_active:
            return f"Model {self.model.id} is now active: cross-validation shows no real loss."
        return f"Model {self.model.id} is worse in cross-validation. It is kept, but not active."


def train(
    training: TrainingSet,
    settings: Hyperparameters,
    likeness: Likeness | None = None,
    force: bool = False,
) -> Training:
    """`likeness` says which headers a label carries to; by default those that it does now.

    With `force`, the settings apply even without labels, and the model is activated in any case.
    """
    home, own = training.home, training.own
    with home.create().lock("key-model"):
        active = _readable_model(home)
        base, comparisons = KeyModel.shipped(), {}
        likeness = likeness or (base if training.is_fresh else active or base).precedents.likeness
        if needs_fitting(own, settings) or (force and settings != Hyperparameters()):
            if active and _is_fitted(active, training, settings):
                base = active
            else:
                comparisons = {} if force else _compare(training)
                say(f"Fitting the key model to {len(training.examples):,} labelled tables.")
                base = fit_model(training.examples, settings)
        elif own:
            say(
                f"Your {len(own)} labels carry to the tables with their headers. From "
                f"{FEWEST_TO_REFIT} labels on, the whole model is fitted again."
            )
        model = adapted(own, training.examples, likeness, base)
        keep(home, model, own)
        is_active = not any(each.is_worse for each in comparisons.values())
        run_id = register(home, model, len(own), _metrics(comparisons), is_active)
        if is_active:
            activate(home, model)
            set_labels_aside(home, training.is_fresh)
        return Training(model, not active or model.id != active.id, is_active, comparisons, run_id)


def _readable_model(home: Home) -> KeyModel | None:
    try:
        return trained_key_model(home)
    except InputError as error:
        say(f"The active model will be made anew. {error}")
        return None


def _is_fitted(model: KeyModel, training: TrainingSet, settings: Hyperparameters) -> bool:
    wanted = about_training(training.examples, settings)
    return all(model.about[name] == wanted[name] for name in ("data_version", "settings"))


def _compare(training: TrainingSet) -> dict[str, "Comparison"]:
    from natkey_dagster.keys.evaluation.gate import compare

    say("Cross-validating small models with and without the new labels.")
    before = TrainingSet.of(training.home, [] if training.is_fresh else kept_labels(training.home))
    return compare(before.examples, training.examples, training.is_own)


def _metrics(comparisons: dict[str, "Comparison"]) -> dict[str, float]:
    return {
        f"gate_{part}_f1_{side}": getattr(comparison, side)
        for part, comparison in comparisons.items()
        for side in ("before", "after")
    }
