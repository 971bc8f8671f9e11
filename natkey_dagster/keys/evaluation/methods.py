"""The names of the methods, and which estimator answers for each."""

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from natkey_dagster.errors import InputError
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.table_one import families_of
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.hyperparameters import PARTS, Hyperparameters

if TYPE_CHECKING:
    from natkey_dagster.keys.evaluation.estimators import Answer

OUR_MODEL = "natkey"
SAME_LABELS = f"{OUR_MODEL} on the same labels"
"""Trained, as the paper's methods are, only on labels from the source that is scored."""
DEPRIVED = {
    f"{OUR_MODEL} without history": ("history",),
    f"{OUR_MODEL} on cells alone": ("history", "markup", "context"),
}
"""The same model, asked about tables that lack these."""
WITHOUT_CORPUS = f"{OUR_MODEL} without corpus"
"""Another name for `natkey-priors`."""


def parts_left_out(method: str) -> tuple[str, ...] | None:
    """Those in a name such as `natkey-priors-trees`; None if the method is not our model."""
    if method in (SAME_LABELS, WITHOUT_CORPUS, *DEPRIVED):
        return ("priors",) if method == WITHOUT_CORPUS else ()
    name, *parts = method.split("-")
    if name == OUR_MODEL and (unknown := set(parts) - set(PARTS)):
        raise InputError(f"The model has no part {unknown.pop()!r}, only {', '.join(PARTS)}.")
    return tuple(parts) if name == OUR_MODEL else None


def check_method(method: str) -> None:
    if method not in BASELINES and parts_left_out(method) is None:
        families_of(method)


@dataclass
class Fold:
    """One split. Methods that need the same estimator share it."""

    training: Examples
    testing: Examples
    settings: Hyperparameters
    forest: dict[str, Any]
    """Parameters of the paper's forest."""
    _fitted: dict[tuple[str, bool], Any] = field(default_factory=dict)

    def answer(self, method: str) -> "Answer":
        from natkey_dagster.keys.evaluation.estimators import Baseline, KeyEstimator, PaperForest

        if method in BASELINES:
            return self._fit(Baseline(method)).predict_proba(self.testing)
        if (parts := parts_left_out(method)) is None:
            forest = PaperForest(self._measurable(method), **self.forest)
            return self._fit(forest).predict_proba(self.testing)
        ours = KeyEstimator(**asdict(replace(self.settings, without=parts)))
        fitted = self._fit(ours, on_all_sources=method != SAME_LABELS)
        return fitted.predict_proba(self.testing, DEPRIVED.get(method, ()))

    def _fit(self, estimator: Any, on_all_sources: bool = False) -> Any:
        if (key := (str(estimator.get_params()), on_all_sources)) not in self._fitted:
            is_alike = self.training.is_from(*self.testing.labels["source"].unique())
            self._fitted[key] = estimator.fit(self.training.where(is_alike | on_all_sources))
        return self._fitted[key]

    def _measurable(self, feature_set: str) -> str:
        """Without histories, LT is L."""
        groups, dash, left_out = feature_set.partition("-")
        if self.testing.features["version_rows"].is_null().all():
            groups = groups.replace("T", "") or groups
        return groups + dash + left_out
