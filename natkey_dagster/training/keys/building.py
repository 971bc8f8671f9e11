"""Build a model like the shipped one, from label files alone."""

from collections.abc import Iterable
from pathlib import Path

from natkey_dagster.keys.adapting import adapted
from natkey_dagster.keys.evaluation.header_distances import DISTANCES
from natkey_dagster.keys.evaluation.neighbours import Neighbours
from natkey_dagster.keys.fitting import fit_model
from natkey_dagster.keys.labels import LabelSet
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.priors import Priors
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.precedents import DISTANCE, HEADER_PRECISION, Likeness
from natkey_dagster.keys.synthetic_tables import made_up_exports


def build(
    label_sets: Iterable[LabelSet],
    folder: Path,
    settings: Hyperparameters,
    priors: Priors | None = None,
) -> KeyModel:
    """Write a model of these labels and the made-up exports, with its features, to a folder."""
    examples = sum((each.examples() for each in label_sets), LabelSet([]).examples())
    examples += LabelSet(made_up_exports()).examples()
    thresholds = Neighbours.of(examples.labels).calibrated(HEADER_PRECISION).thresholds
    likeness = Likeness(float(thresholds[DISTANCES.index(DISTANCE)]))
    model = adapted([], examples, likeness, fit_model(examples, settings, priors))
    examples.save(folder)
    model.save(folder)
    return model
